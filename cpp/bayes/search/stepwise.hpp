// Local search for the model that minimizes −2 log B − 2 log w. Models that differ only in a
// reference level count as one, with the sum of their priors.
//
// A move adds, drops or swaps a block, adds or drops a variable with its parents or children, or
// changes which levels of a variable share the baseline. All moves are ranked by the scorer's
// approximation, at O(kp) per step, and only those that could win are scored exactly.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "bayes/scorer.hpp"

namespace riata {

struct ScoredModel {
  /// In increasing order.
  Indices blocks;
  double score = kInfinity;
};

class StepwiseSearch {
 public:
  struct Move {
    Indices flips;
    double approximate_score;
    /// The amount by which that may exceed the exact score.
    double error_bound;
  };

  StepwiseSearch(BayesFactorContext& context, const ModelSpace& space, const Progress& progress);

  /// Must be called after a change to the space's costs.
  void restart();
  /// The scorer, moved to `model`.
  Scorer& visit(const Indices& model);
  double compute_score(const Indices& model);
  /// −2 log w; infinite if `model` is not valid.
  double compute_prior_score(const Indices& model);

  /// Steepest descent. The score is infinite if it reaches a model of an earlier descent.
  ScoredModel descend(const Indices& start);
  /// Best-first search around a local minimum, with more additions and swaps per model.
  ScoredModel explore(ScoredModel best);
  /// The moves from `model` that may score at most `max_score`, best first, with up to
  /// `addition_count` single columns for each addition or swap.
  std::vector<Move> propose_moves(const Indices& model, double max_score, Index addition_count);
  static Indices apply_flips(const Indices& model, const Indices& flips);

 private:
  class MoveList;

  void propose_column_moves(MoveList& moves, Index addition_count);
  void propose_limited_moves(MoveList& moves);
  std::optional<ScoredModel> try_simultaneous_flips(const ScoredModel& current);
  void propose_variable_moves(MoveList& moves, Index variable_index);
  void propose_level_moves(MoveList& moves, const Variable& variable, const Indices& included);
  [[nodiscard]] Indices collect_missing_ancestors(Index variable_index) const;
  [[nodiscard]] Indices collect_included_descendants(Index variable_index) const;

  BayesFactorContext& context_;
  const ModelSpace& space_;
  const Progress& progress_;
  ScorerFactory make_scorer_;
  std::unique_ptr<Scorer> scorer_;
  /// For priors of models that the scorer does not visit.
  std::unique_ptr<ModelState> prior_state_;
  /// For each candidate column, its block if that has no other column, or else −1.
  Indices single_column_blocks_;
  /// The variables that have several columns, a parent or a child.
  Indices compound_variables_;
  std::set<Indices> visited_;
};

}  // namespace riata
