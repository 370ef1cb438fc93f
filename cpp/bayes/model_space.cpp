#include "bayes/model_space.hpp"

#include <algorithm>
#include <utility>

namespace riata {

Indices ModelSpace::get_columns(const Indices& model) const {
  Indices columns;
  for (const Index block : model) append(columns, blocks[block].columns);
  return columns;
}

Indices ModelSpace::get_source_variables(const Indices& model) const {
  Indices result;
  for (const Index block : model) {
    if (blocks[block].variable < source_variable_count) result.push_back(blocks[block].variable);
  }
  std::ranges::sort(result);
  result.erase(std::ranges::unique(result).begin(), result.end());
  return result;
}

Index ModelSpace::count_pooled_variables() const {
  return std::ranges::count(variables, true, &Variable::is_pooled);
}

double ModelSpace::compute_log_set_prior(const Indices& source_variables) const {
  Index pooled_count = 0;
  double log_odds = 0;
  for (const Index v : source_variables) {
    pooled_count += variables[v].is_pooled ? 1 : 0;
    log_odds += variables[v].log_odds;
  }
  return log_size_prior[pooled_count] + log_odds;
}

Variable& ModelSpace::add_variable(Index group) {
  return variables.emplace_back(group, block_count());
}

void ModelSpace::add_block(Indices columns) {
  blocks.push_back({std::move(columns), variable_count() - 1});
  variables.back().max_block_count = ++variables.back().block_count;
}

void ModelSpace::add_parent(Index child, Index parent) {
  variables[child].parents.push_back(parent);
  variables[parent].children.push_back(child);
}

}  // namespace riata
