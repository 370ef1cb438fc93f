// A Gibbs sampler over the regular models. One sweep has four steps, each of which leaves the
// posterior invariant: a scan that resamples every block in order, a swap of one block for another,
// and Metropolis–Hastings moves that exchange near-duplicates or flip a whole variable. If the
// scorer only approximates the neighbors, the approximations propose and an exact Bayes factor
// accepts or rejects. Cost for least squares: O(p) per sweep and O(kp) per accepted flip.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "bayes/sampler/normalizing_constant.hpp"
#include "bayes/scorer.hpp"
#include "core/random.hpp"

namespace riata {

/// The cost of resampling one block, in multiply-adds.
inline constexpr double kWorkPerBlockVisit = 200;

/// The accumulators of a sweep.
struct SweepObserver {
  /// For each block, accumulates its variable's inclusion probability given the other blocks.
  Vector& inclusion;
  /// Null during the burn-in.
  NormalizingConstantEstimator* estimator;
  Index chain_index;
};

class Chain {
 public:
  Chain(std::unique_ptr<Scorer> scorer, Random random);

  /// Adds up to `count` random blocks.
  void add_random_blocks(Index count);
  void run_sweep(const SweepObserver& observer);
  Scorer& scorer() { return *scorer_; }

 private:
  /// Two strongly correlated variables, and then their curves if both have one.
  using Exchange = std::vector<std::pair<Index, Index>>;

  /// For each block of [begin, end), the approximate conditional probability of its current state.
  void compute_no_flip_probabilities(Index begin, Index end, double* out);
  [[nodiscard]] double compute_proposal_probability(Index block, double no_flip) const;
  void try_flip(Index block, double no_flip, const SweepObserver& observer);
  void scan_blocks(const SweepObserver& observer);
  void swap_block();
  void list_exchanges();
  void try_exchange(const Exchange& exchange);
  void try_level_move(Index variable_index);
  void try_hierarchy_move(const Variable& child);
  /// `log_proposal_ratio` is log q(reverse move) − log q(move).
  void try_move(const Indices& flips, double log_proposal_ratio);

  std::unique_ptr<Scorer> scorer_;
  const ModelState& state_;
  const ModelSpace& space_;
  Random random_;
  bool is_exact_;
  /// The variables that have several levels or a parent.
  Indices compound_variables_;
  std::vector<Exchange> exchanges_;
  Vector log_weights_;
  Vector weights_;
};

}  // namespace riata
