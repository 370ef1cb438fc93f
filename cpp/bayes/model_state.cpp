#include "bayes/model_state.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.hpp"

namespace riata {
namespace {

/// The change in a variable's log prior when its number of blocks rises from `count`.
double compute_addition_log_odds(const Variable& variable, Index count) {
  const Index levels = variable.block_count;
  if (count >= levels || count < 0) return 0;
  if (count > 0) return std::log(to_double(count + 1) / to_double(levels - count));
  if (levels == 1) return variable.log_odds;
  return variable.log_odds - std::log(to_double(variable.max_block_count) * to_double(levels));
}

}  // namespace

std::uint64_t get_hash_key(Index index) {
  return Random(0, StreamId::kHash, index)();
}

ModelState::ModelState(const ModelSpace& space)
    : space_(space), neighbors_(space.block_count()), block_counts_(space.variable_count()) {
  for (Index v = 0; v < space.variable_count(); ++v) update_neighbors(v);
}

bool ModelState::has_parents(const Variable& variable) const {
  return std::ranges::all_of(variable.parents, [&](Index v) { return block_counts_[v] > 0; });
}

void ModelState::update_neighbors(Index variable_index) {
  const Variable& variable = space_.variables[variable_index];
  update_neighbors(variable.first_block, variable.block_count);
}

void ModelState::update_relatives(Index variable_index) {
  for (const Index parent : space_.variables[variable_index].parents) update_neighbors(parent);
  for (const Index child : space_.variables[variable_index].children) update_neighbors(child);
}

void ModelState::update_neighbors(Index first_block, Index block_count) {
  const Index variable_index = space_.blocks[first_block].variable;
  const Variable& variable = space_.variables[variable_index];
  const Index count = block_counts_[variable_index];
  const bool can_add = count < variable.max_block_count && has_parents(variable);
  const bool can_remove = count > 1 || std::ranges::none_of(variable.children, [&](Index v) {
                            return block_counts_[v] > 0;
                          });
  const double addition = compute_addition_log_odds(variable, count);
  const double removal = -compute_addition_log_odds(variable, count - 1);
  for (Index b = first_block; b < first_block + block_count; ++b) {
    Neighbor& neighbor = neighbors_[b];
    const Index sign = neighbor.is_included ? -1 : 1;
    neighbor.offset_change =
        (neighbor.is_included ? removal : addition) - to_double(sign) * space_.blocks[b].cost / 2;
    neighbor.column_change = sign * space_.width(b);
    neighbor.is_pivotal = count == (neighbor.is_included ? 1 : 0);
    neighbor.size_change = neighbor.is_pivotal && variable.is_pooled ? sign : 0;
    neighbor.is_allowed = neighbor.is_included ? can_remove : can_add;
  }
}

void ModelState::apply_flip(Index block) {
  Neighbor& neighbor = neighbors_[block];
  const Index v = space_.blocks[block].variable;
  const Index sign = neighbor.is_included ? -1 : 1;
  const bool is_pivotal = neighbor.is_pivotal;
  if (neighbor.is_included) {
    std::erase(blocks_, block);
  } else {
    blocks_.push_back(block);
  }
  neighbor.is_included = !neighbor.is_included;
  block_counts_[v] += sign;
  column_count_ += neighbor.column_change;
  pooled_count_ += neighbor.size_change;
  source_variable_count_ += is_pivotal && v < space_.source_variable_count ? sign : 0;
  log_prior_offset_ += neighbor.offset_change;
  hash_ ^= get_hash_key(block);
}

void ModelState::flip(Index block) {
  const bool was_pivotal = is_pivotal(block);
  apply_flip(block);
  update_neighbors(space_.blocks[block].variable);
  if (was_pivotal) update_relatives(space_.blocks[block].variable);
}

void ModelState::flip_without_neighbors(Index block) {
  update_neighbors(block, 1);
  apply_flip(block);
}

void ModelState::flip_all(const Indices& blocks) {
  for (const Index block : blocks) flip_without_neighbors(block);
  for (Index previous = -1; const Index block : blocks) {
    const Index v = space_.blocks[block].variable;
    if (v == std::exchange(previous, v)) continue;
    update_neighbors(v);
    update_relatives(v);
  }
}

Indices ModelState::find_flips(const Indices& model) const {
  Indices flips = sorted_difference(blocks_, model);
  append(flips, sorted_difference(model, blocks_));
  return flips;
}

bool ModelState::is_valid() const {
  return column_count_ <= space_.column_limit && std::ranges::all_of(blocks_, [&](Index block) {
           const Variable& variable = space_.variable_of(block);
           return block_counts_[space_.blocks[block].variable] <= variable.max_block_count &&
                  has_parents(variable);
         });
}

double ModelState::compute_log_multiplicity() const {
  double total = 0;
  for (const Index block : blocks_) {
    const Variable& variable = space_.variable_of(block);
    const Index count = block_counts_[space_.blocks[block].variable];
    if (count == variable.max_block_count && count < variable.block_count)
      total += std::log(to_double(variable.block_count)) / to_double(count);
  }
  return total;
}

}  // namespace riata
