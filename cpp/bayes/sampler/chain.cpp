#include "bayes/sampler/chain.hpp"

#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "numeric/elementary.hpp"
#include "numeric/special.hpp"

namespace riata {

Chain::Chain(std::unique_ptr<Scorer> scorer, Random random)
    : scorer_(std::move(scorer)),
      state_(scorer_->state()),
      space_(state_.space()),
      random_(random),
      is_exact_(scorer_->is_exact()),
      log_weights_(space_.block_count()) {
  for (Index v = 0; const Variable& variable : space_.variables) {
    if (variable.block_count > 1 || !variable.parents.empty()) compound_variables_.push_back(v);
    ++v;
  }
  if (is_exact_) list_exchanges();
}

// Each single-column variable is paired with the later one that it correlates with most.
void Chain::list_exchanges() {
  constexpr Index kMaxColumnCount = 150;
  constexpr double kMinCorrelation = 0.9;
  Projection& projection = scorer_->get_sweep().projection();
  if (projection.size() > kMaxColumnCount) return;
  Indices blocks;
  for (Index v = 0; v < space_.source_variable_count; ++v) {
    const Variable& variable = space_.variables[v];
    if (variable.block_count == 1 && space_.width(variable.first_block) == 1)
      blocks.push_back(variable.first_block);
  }
  const Indices columns = space_.get_columns(blocks);
  projection.prefetch_gram_rows(columns);
  for (Index a = 0; a + 1 < std::ssize(blocks); ++a) {
    const Vector correlations = gather(*projection.get_gram_row(columns[a]),
                                       Indices(columns.begin() + a + 1, columns.end()))
                                    .cwiseAbs();
    const Index nearest = argsort_descending(correlations)[0];
    if (correlations[nearest] < kMinCorrelation) continue;
    Exchange& exchange = exchanges_.emplace_back(1, std::pair(blocks[a], blocks[a + 1 + nearest]));
    const Indices& first = space_.variable_of(exchange[0].first).children;
    const Indices& second = space_.variable_of(exchange[0].second).children;
    if (!first.empty() && !second.empty() && first[0] != second[0])
      exchange.emplace_back(space_.variables[first[0]].first_block,
                            space_.variables[second[0]].first_block);
  }
}

// It is its own inverse, and so symmetric.
void Chain::try_exchange(const Exchange& exchange) {
  const auto differs = [&](auto pair) { return state_.has(pair.first) != state_.has(pair.second); };
  if (!differs(exchange[0])) return;
  Indices leaving;
  Indices entering;
  for (const auto& pair : exchange | std::views::filter(differs)) {
    leaving.push_back(state_.has(pair.first) ? pair.first : pair.second);
    entering.push_back(state_.has(pair.first) ? pair.second : pair.first);
  }
  append(leaving, entering);
  try_move(leaving, 0);
}

void Chain::add_random_blocks(Index count) {
  Indices blocks = make_index_range(space_.block_count());
  random_.shuffle(blocks);
  for (Index i = 0; i < count; ++i) {
    if (!state_.has(blocks[i]) && state_.can_flip(blocks[i])) scorer_->flip(blocks[i]);
  }
}

void Chain::run_sweep(const SweepObserver& observer) {
  scan_blocks(observer);
  swap_block();
  for (const Exchange& exchange : exchanges_) try_exchange(exchange);
  if (compound_variables_.empty()) return;
  const Index v = compound_variables_[random_.uniform_int(std::ssize(compound_variables_))];
  space_.variables[v].block_count > 1 ? try_level_move(v) : try_hierarchy_move(space_.variables[v]);
}

void Chain::compute_no_flip_probabilities(Index begin, Index end, double* out) {
  const double log_factor = scorer_->compute_log_factor();
  scorer_->approximate_neighbor_log_factors(begin, end, out);
  for (Index j = begin; j < end; ++j) out[j - begin] += state_.get_log_prior_change(j) - log_factor;
  exp_in_place(out, end - begin);
  for (Index i = 0; i < end - begin; ++i) out[i] = 1 / (1 + out[i]);
}

// An approximation may be far too low, so every valid flip has a minimum proposal probability.
double Chain::compute_proposal_probability(Index block, double no_flip) const {
  if (is_exact_ || !state_.can_flip(block)) return 1 - no_flip;
  return std::max(1 - no_flip, state_.has(block) ? 0.05 : 0.2 / to_double(space_.block_count()));
}

void Chain::try_flip(Index block, double no_flip, const SweepObserver& observer) {
  if (is_exact_) {
    scorer_->flip(block);
    return;
  }
  const double proposal = compute_proposal_probability(block, no_flip);
  const double previous_log_weight = scorer_->compute_log_weight();
  scorer_->flip(block);
  const double log_ratio = scorer_->compute_log_weight() - previous_log_weight;
  // The Rao–Blackwellized estimate used the approximate conditional probability. Adding
  // (exact − approximate) / proposal, a Horvitz–Thompson correction, removes the bias.
  const double error = no_flip - 1 / (1 + std::exp(log_ratio));
  if (state_.is_pivotal(block))
    observer.inclusion[block] += (state_.has(block) ? error : -error) / proposal;

  const double min_reverse_proposal = random_.uniform() * proposal * std::exp(-log_ratio);
  if (min_reverse_proposal < 1) {
    double reverse_no_flip = 0;
    compute_no_flip_probabilities(block, block + 1, &reverse_no_flip);
    if (min_reverse_proposal < compute_proposal_probability(block, reverse_no_flip)) return;
  }
  scorer_->flip(block);
}

// One uniform variate decides the next flip: it occurs when the running product of the no-flip
// probabilities falls below the variate. Blocks are scored a chunk at a time.
void Chain::scan_blocks(const SweepObserver& observer) {
  constexpr Index kMaxChunkSize = 64;
  const Index count = space_.block_count();
  const Index chunk_size = count < 500 ? 16 : kMaxChunkSize;
  std::array<double, kMaxChunkSize> no_flips{};
  double threshold = random_.uniform();
  double product = 1;
  Index visit_start = 0;
  const auto record_visit = [&](Index visit_end) {
    if (observer.estimator != nullptr && visit_end > visit_start) {
      observer.estimator->record_visit(observer.chain_index, state_, scorer_->compute_log_weight(),
                                       to_double(visit_end - visit_start));
    }
    visit_start = visit_end;
  };

  for (Index j = 0; j < count;) {
    const Index begin = j;
    const Index end = std::min(begin + chunk_size, count);
    compute_no_flip_probabilities(begin, end, no_flips.data());
    while (j < end) {
      const Index block = j++;
      const double no_flip = no_flips[block - begin];
      const double included = state_.has(block) ? no_flip : 1 - no_flip;
      observer.inclusion[block] += state_.is_pivotal(block) ? included : 1;
      product *= is_exact_ ? no_flip : 1 - compute_proposal_probability(block, no_flip);
      if (product >= threshold) continue;
      record_visit(j);
      try_flip(block, no_flip, observer);
      threshold = random_.uniform();
      product = 1;
      break;
    }
  }
  record_visit(count);
}

// Removes a random block, and draws its replacement, itself included, in proportion to B w.
void Chain::swap_block() {
  if (state_.blocks().empty()) return;
  const Index leaving = state_.blocks()[random_.uniform_int(std::ssize(state_.blocks()))];
  if (!state_.can_flip(leaving)) return;
  const double previous_log_weight = scorer_->compute_log_weight();
  scorer_->flip(leaving);
  scorer_->approximate_neighbor_log_factors(0, space_.block_count(), log_weights_.data());
  for (Index j = 0; j < log_weights_.size(); ++j)
    log_weights_[j] += state_.has(j) ? -kInfinity : state_.get_log_prior_change(j);
  weights_ = log_weights_.array() - log_weights_.maxCoeff();
  exp_in_place(weights_.data(), weights_.size());
  const Index entering = random_.sample_categorical(weights_);
  scorer_->flip(entering);
  if (is_exact_) return;
  const double log_ratio = scorer_->compute_log_weight() - log_weights_[entering] -
                           (previous_log_weight - log_weights_[leaving]);
  if (std::log(random_.uniform()) < log_ratio) return;
  scorer_->flip(entering);
  scorer_->flip(leaving);
}

// Removes all levels of a variable, or adds a set of them: with equal probability a full set, or
// one drawn from the prior. A move of many levels is expensive, and is attempted less often.
void Chain::try_level_move(Index variable_index) {
  constexpr double kMaxExpectedLevels = 8;
  // The cost is cubic in this number. The reverse move has as many levels, so the limit is
  // symmetric.
  constexpr Index kMaxLevels = 400;
  const Variable& variable = space_.variables[variable_index];
  if (random_.uniform() * to_double(variable.block_count) > kMaxExpectedLevels) return;
  Indices flips = make_index_range(variable.block_count);
  for (Index& block : flips) block += variable.first_block;
  const bool is_removal = state_.count_blocks(variable_index) > 0;
  if (is_removal) {
    std::erase_if(flips, [&](Index block) { return !state_.has(block); });
  } else {
    random_.shuffle(flips);
    flips.resize(random_.uniform() < 0.5 ? variable.max_block_count
                                         : 1 + random_.uniform_int(variable.max_block_count));
  }
  if (std::ssize(flips) > kMaxLevels) return;
  const double size_probability = 0.5 / to_double(variable.max_block_count) +
                                  (std::ssize(flips) == variable.max_block_count ? 0.5 : 0);
  const double log_proposal =
      std::log(size_probability) -
      log_choose(to_double(variable.block_count), to_double(std::ssize(flips)));
  try_move(flips, is_removal ? log_proposal : -log_proposal);
}

// Flips a child together with some of its parents, as a U-shaped effect needs. It is symmetric.
void Chain::try_hierarchy_move(const Variable& child) {
  Indices flips{child.first_block};
  for (const Index v : child.parents) {
    const Variable& parent = space_.variables[v];
    if (child.parents.size() == 1 || random_.uniform() < 0.7)
      flips.push_back(parent.first_block + random_.uniform_int(parent.block_count));
  }
  try_move(flips, 0);
}

void Chain::try_move(const Indices& flips, double log_proposal_ratio) {
  const double threshold =
      scorer_->compute_log_weight() - log_proposal_ratio + std::log(random_.uniform());
  if (is_exact_ && !(scorer_->preview_log_weight(flips) > threshold)) return;
  for (const Index block : flips) scorer_->flip(block);
  if (state_.is_valid() && scorer_->compute_log_weight() > threshold) return;
  for (const Index block : std::views::reverse(flips)) scorer_->flip(block);
}

}  // namespace riata
