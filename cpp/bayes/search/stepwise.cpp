#include "bayes/search/stepwise.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace riata {
namespace {

constexpr double kMinImprovement = 1e-4;
/// The assumed error of an approximate score: a constant, plus a fraction of the entering column's
/// statistic when exploring.
constexpr double kApproximationError = 6;
constexpr double kRelativeApproximationError = 0.5;
constexpr double kMaxConfirmedError = 2;
/// Moves of a whole variable are proposed up to this many levels.
constexpr Index kMaxMovedLevels = 64;
/// From a model of this many blocks, a descent tries many flips at once, and refits at most this
/// many single moves per step.
constexpr Index kLargeModelSize = 24;
constexpr Index kMaxLargeModelRefits = 8;

double get_prior_score(const ModelState& state) {
  return state.is_valid() ? -2 * (state.log_prior() + state.compute_log_multiplicity()) : kInfinity;
}

}  // namespace

/// Collects the moves from the scorer's model whose approximate scores are low enough.
class StepwiseSearch::MoveList {
 public:
  MoveList(StepwiseSearch& search, double max_score) : search_(search), max_score_(max_score) {}

  /// Evaluates the fit, unless it is given.
  void add(Indices flips, std::optional<ResidualFit> fit = {}, double extra_error = 0) {
    Scorer& scorer = *search_.scorer_;
    ModelState& state = *search_.prior_state_;
    for (const Index block : flips) state.flip_without_neighbors(block);
    const double prior_score = get_prior_score(state);
    for (const Index block : std::views::reverse(flips)) state.flip_without_neighbors(block);
    if (prior_score == kInfinity) return;
    if (!fit) {
      std::array<Indices, 2> columns;
      for (const Index block : flips)
        append(columns[state.has(block) ? 0 : 1], search_.space_.blocks[block].columns);
      fit = scorer.get_sweep().evaluate_move(columns[0], columns[1]);
    }
    const double z = scorer.approximate_statistic(*fit);
    const double error_bound = scorer.is_exact() ? 0 : kApproximationError + extra_error;
    const double min_log_factor = (prior_score - max_score_ - error_bound) / 2;
    auto& [rejected_z, rejected_log_factor] =
        rejected_.try_emplace(fit->rank, -kInfinity, 0).first->second;
    if (z <= rejected_z && rejected_log_factor < min_log_factor) return;
    const double log_factor = search_.context_.factor(fit->rank, z).log_factor;
    if (log_factor >= min_log_factor) {
      moves_.push_back({std::move(flips), prior_score - 2 * log_factor, error_bound});
    } else {
      rejected_z = z;
      rejected_log_factor = log_factor;
    }
  }

  /// For a move that only its exact score can judge.
  void add_unranked(Indices flips) { moves_.push_back({std::move(flips), -kInfinity, 0}); }

  std::vector<Move> sort_moves() {
    Vector negated_scores(std::ssize(moves_));
    for (Index i = 0; const Move& move : moves_) negated_scores[i++] = -move.approximate_score;
    std::vector<Move> sorted;
    for (const Index i : argsort_descending(negated_scores)) sorted.push_back(std::move(moves_[i]));
    return sorted;
  }

 private:
  StepwiseSearch& search_;
  double max_score_;
  std::vector<Move> moves_;
  /// By rank, the z and log B of a rejected move, which bounds log B at every smaller z.
  std::map<Index, std::pair<double, double>> rejected_;
};

StepwiseSearch::StepwiseSearch(BayesFactorContext& context, const ModelSpace& space,
                               const Progress& progress)
    : context_(context),
      space_(space),
      progress_(progress),
      make_scorer_(make_scorers(context, space)),
      single_column_blocks_(context.projection.size(), -1) {
  for (Index block = 0; block < space.block_count(); ++block) {
    if (space.width(block) == 1) single_column_blocks_[space.blocks[block].columns[0]] = block;
  }
  for (Index v = 0; const Variable& variable : space.variables) {
    if (variable.block_count > 1 || space.width(variable.first_block) > 1 ||
        !variable.parents.empty() || !variable.children.empty())
      compound_variables_.push_back(v);
    ++v;
  }
  restart();
}

void StepwiseSearch::restart() {
  scorer_ = make_scorer_();
  prior_state_ = std::make_unique<ModelState>(scorer_->state());
  visited_.clear();
}

Scorer& StepwiseSearch::visit(const Indices& model) {
  scorer_->set_model(model);
  return *scorer_;
}

double StepwiseSearch::compute_prior_score(const Indices& model) {
  for (const Index block : prior_state_->find_flips(model))
    prior_state_->flip_without_neighbors(block);
  return get_prior_score(*prior_state_);
}

double StepwiseSearch::compute_score(const Indices& model) {
  const double prior_score = compute_prior_score(model);
  return prior_score == kInfinity ? kInfinity : prior_score - 2 * visit(model).compute_log_factor();
}

Indices StepwiseSearch::apply_flips(const Indices& model, const Indices& flips) {
  Indices result = sorted_difference(model, flips);
  append(result, sorted_difference(flips, model));
  return sorted_difference(std::move(result), {});
}

void StepwiseSearch::propose_column_moves(MoveList& moves, Index addition_count) {
  const ModelState& state = scorer_->state();
  Sweep& sweep = scorer_->get_sweep();
  const double scale = std::max(scorer_->get_statistic_scale(), kEpsilon);
  Vector bonuses = Vector::Constant(std::ssize(single_column_blocks_), -kInfinity);
  for (Index j = 0; const Index block : single_column_blocks_) {
    if (block >= 0 && !state.has(block) && space_.variable_of(block).parents.empty())
      bonuses[j] = 2 * state.get_log_prior_change(block) / scale;
    ++j;
  }
  const auto add_best = [&](const Indices& leaving, Index leaving_column, ResidualFit base) {
    for (const auto& addition :
         sweep.find_best_additions(leaving_column, bonuses, addition_count)) {
      Indices flips = leaving;
      flips.push_back(single_column_blocks_[addition.column]);
      const double statistic = scale * (base.rss_ratio - addition.rss_ratio);
      moves.add(std::move(flips), ResidualFit{addition.rss_ratio, base.rank + 1},
                addition_count > 1 ? kRelativeApproximationError * statistic : 0);
    }
  };
  add_best({}, Sweep::kNone, sweep.fit());
  for (const Index block : sorted_difference(state.blocks(), {})) {
    const Indices& columns = space_.blocks[block].columns;
    const ResidualFit reduced = sweep.evaluate_flip(columns, false);
    moves.add({block}, reduced);
    if (columns.size() == 1 && sweep.is_in_basis(columns[0]))
      add_best({block}, columns[0], {reduced.rss_ratio, sweep.fit().rank - 1});
  }
}

// The sweep ignores the limits. So every removal is proposed, and the additions with the largest
// score statistics at the limited fit, in a direction that their limits allow.
void StepwiseSearch::propose_limited_moves(MoveList& moves) {
  constexpr Index kAdditionCount = 4;
  const Problem& problem = context_.problem;
  const ModelState& state = scorer_->state();
  for (const Index block : state.blocks()) moves.add_unranked({block});

  Indices terms = context_.refitter.null_fit().terms;
  append(terms, gather(context_.candidates(), space_.get_columns(state.blocks())));
  const Vector values = gather(scorer_->compute_coefficients(context_), terms);
  const WorkingModel working = scorer_->get_working_model();
  const Vector residual =
      working.response - working.whitening->apply(problem.design.multiply(terms, values));
  const Vector products = problem.design.multiply_transpose(
      context_.candidates(), working.whitening->apply_transpose(residual));
  const Sweep& sweep = scorer_->get_sweep();
  Vector statistics = Vector::Zero(products.size());
  for (Index j = 0; j < products.size(); ++j) {
    const Index block = single_column_blocks_[j];
    const Index term = context_.candidates()[j];
    const double limit = (products[j] > 0 ? problem.limits.upper : problem.limits.lower)[term];
    if (block < 0 || limit == 0 || !(sweep.residual_squares()[j] > kRankTolerance)) continue;
    statistics[j] =
        std::pow(products[j] * sweep.projection().slope_scale(j), 2) / sweep.residual_squares()[j];
  }
  for (const Index j : argsort_descending(statistics) | std::views::take(kAdditionCount)) {
    if (statistics[j] > 0) moves.add_unranked({single_column_blocks_[j]});
  }
}

// A missing parent of several levels enters with all of them.
Indices StepwiseSearch::collect_missing_ancestors(Index variable_index) const {
  const Variable& variable = space_.variables[variable_index];
  if (scorer_->state().count_blocks(variable_index) > 0) return {};
  Indices blocks = make_index_range(std::min(variable.max_block_count, kMaxMovedLevels));
  for (Index& block : blocks) block += variable.first_block;
  for (const Index parent : variable.parents)
    append(blocks, sorted_difference(collect_missing_ancestors(parent), blocks));
  return blocks;
}

Indices StepwiseSearch::collect_included_descendants(Index variable_index) const {
  const Variable& variable = space_.variables[variable_index];
  Indices blocks;
  for (Index block = variable.first_block; block < variable.first_block + variable.block_count;
       ++block) {
    if (scorer_->state().has(block)) blocks.push_back(block);
  }
  for (const Index child : variable.children)
    append(blocks, sorted_difference(collect_included_descendants(child), blocks));
  return blocks;
}

// From a full set, merges any two levels into the baseline. From any other, completes the set.
void StepwiseSearch::propose_level_moves(MoveList& moves, const Variable& variable,
                                         const Indices& included) {
  Indices levels = make_index_range(variable.block_count);
  for (Index& block : levels) block += variable.first_block;
  Indices excluded = sorted_difference(levels, included);
  if (std::ssize(included) < variable.max_block_count) {
    excluded.resize(variable.max_block_count - std::ssize(included));
    moves.add(excluded);
    return;
  }
  for (Index a = 0; a < std::ssize(included) && !excluded.empty(); ++a) {
    for (Index b = 0; b < a; ++b) moves.add({included[a], included[b], excluded[0]});
  }
}

void StepwiseSearch::propose_variable_moves(MoveList& moves, Index variable_index) {
  const Variable& variable = space_.variables[variable_index];
  if (scorer_->state().count_blocks(variable_index) == 0) {
    if (variable.block_count <= kMaxMovedLevels)
      moves.add(collect_missing_ancestors(variable_index));
    return;
  }
  Indices blocks = collect_included_descendants(variable_index);
  if (blocks.size() > 1) moves.add(blocks);
  blocks.resize(scorer_->state().count_blocks(variable_index));
  if (variable.block_count > 1 && variable.block_count <= kMaxMovedLevels)
    propose_level_moves(moves, variable, blocks);
}

std::vector<StepwiseSearch::Move> StepwiseSearch::propose_moves(const Indices& model,
                                                                double max_score,
                                                                Index addition_count) {
  progress_(0, 1);
  visit(model);
  compute_prior_score(model);
  MoveList moves(*this, max_score);
  propose_column_moves(moves, addition_count);
  if (!context_.problem.limits.empty()) propose_limited_moves(moves);
  for (const Index v : compound_variables_) propose_variable_moves(moves, v);
  return moves.sort_moves();
}

// The flips that would each lower the score are taken together, or else the better half of them.
std::optional<ScoredModel> StepwiseSearch::try_simultaneous_flips(const ScoredModel& current) {
  progress_(0, 1);
  Scorer& scorer = visit(current.blocks);
  Vector gains(space_.block_count());
  scorer.approximate_neighbor_log_factors(0, gains.size(), gains.data());
  const double log_factor = scorer.compute_log_factor();
  Indices flips;
  for (Index block = 0; block < gains.size(); ++block) {
    gains[block] += scorer.state().get_log_prior_change(block) - log_factor;
    if (gains[block] > kMinImprovement) flips.push_back(block);
  }
  flips = gather(flips, argsort_descending(gather(gains, flips)));
  flips.resize(std::min(flips.size(), current.blocks.size()));
  for (; flips.size() > 1; flips.resize(flips.size() / 2)) {
    Indices model = apply_flips(current.blocks, flips);
    const double score = compute_score(model);
    if (score < current.score - kMinImprovement) return ScoredModel{std::move(model), score};
  }
  return std::nullopt;
}

ScoredModel StepwiseSearch::descend(const Indices& start) {
  ScoredModel current{sorted_difference(start, {}), compute_score(start)};
  while (visited_.insert(current.blocks).second) {
    const bool is_large =
        std::ssize(current.blocks) >= kLargeModelSize && context_.problem.limits.empty();
    if (auto next = is_large ? try_simultaneous_flips(current) : std::nullopt) {
      current = std::move(*next);
      continue;
    }
    ScoredModel best = current;
    Index refit_count = 0;
    for (const Move& move : propose_moves(current.blocks, current.score - kMinImprovement, 1)) {
      if (move.approximate_score - move.error_bound > best.score - kMinImprovement) break;
      Indices model = apply_flips(current.blocks, move.flips);
      const double score = compute_score(model);
      if (score < best.score - kMinImprovement) best = {std::move(model), score};
      if (is_large && ++refit_count == kMaxLargeModelRefits) break;
      // Where the approximation has held, its ranking is trusted.
      const bool is_confirmed = std::abs(score - move.approximate_score) < kMaxConfirmedError;
      if (is_confirmed && best.score < current.score && context_.refitter.has_prior()) break;
    }
    if (best.score == current.score) return current;
    current = std::move(best);
  }
  return {};
}

// The limits keep the cost below that of the path: an expansion takes O(kp) for least squares, and
// otherwise O(nkp) plus its refits of O(nk²) each.
ScoredModel StepwiseSearch::explore(ScoredModel best) {
  const bool is_exact = scorer_->is_exact();
  const double window = is_exact ? 8 : 3;
  const Index size = std::ssize(best.blocks) + 1;
  // An expansion of a wide design also computes a new row of the Gram matrix.
  const double cell_count =
      to_double(context_.problem.design.row_count()) * to_double(context_.projection.size());
  const bool is_wide = context_.projection.size() > context_.problem.design.row_count();
  const auto affordable_count = static_cast<Index>(is_wide ? std::min(6e6 / cell_count, 60.0) : 60);
  const Index max_expansions =
      is_exact ? std::max<Index>(std::min(600 / size, affordable_count), 4) : 3;
  const Index max_refits = std::clamp<Index>(space_.block_count() / (2 * size), 6, 300);
  const Index addition_count = is_exact ? 4 : std::clamp<Index>(max_refits / size, 2, 100);
  std::multimap<double, Indices> frontier{{best.score, best.blocks}};
  std::set<Indices> scored{best.blocks};
  for (Index expansions = 0; expansions < max_expansions && !frontier.empty(); ++expansions) {
    const auto node = frontier.extract(frontier.begin());
    if (node.key() > best.score + window) break;
    Index refit_count = 0;
    for (const Move& move : propose_moves(node.mapped(), best.score + window, addition_count)) {
      if (move.approximate_score - move.error_bound > best.score + (is_exact ? window : 0))
        continue;
      Indices model = apply_flips(node.mapped(), move.flips);
      if (!scored.insert(model).second) continue;
      const bool needs_score = !is_exact || move.approximate_score < best.score - kMinImprovement;
      const double score = needs_score ? compute_score(model) : move.approximate_score;
      if (score < best.score - kMinImprovement) {
        best = {model, score};
        expansions = -1;
      }
      frontier.emplace(score, std::move(model));
      if (!is_exact && ++refit_count == max_refits) break;
    }
  }
  return best;
}

}  // namespace riata
