// Solves a sparse lasso or elastic net at four consecutive λ at once, by Newton's method with
// CoordinateDescent for the steps. Gradients and the KKT test are in double precision. There is no
// line search: a batch that does not converge is left to WorkingSetSolver.
#pragma once

#include <array>
#include <vector>

#include "penalty/penalty_groups.hpp"
#include "solver/coordinate_descent.hpp"
#include "solver/problem.hpp"

namespace riata {

class BatchSolver {
 public:
  static constexpr int kLaneCount = 4;
  using Lanes = CoordinateDescent<kLaneCount>::Lanes;

  /// Whether the family, the penalty and the design allow it, and make it worthwhile.
  static bool is_suitable(const Problem& problem);

  /// `groups` has the terms that may be nonzero, the unpenalized ones first.
  BatchSolver(const Problem& problem, const PenaltyGroups& groups, Index unpenalized_count);

  /// Continues from `coefficients`, a full vector that is the solution at `lambda`.
  void restart(double lambda, const Vector& coefficients);
  /// Returns whether all KKT residuals are at most tolerance · λ, or within roundoff of 0. After a
  /// failure, it needs a restart.
  bool solve(const Lanes& lambda, double tolerance);

  struct Solution {
    /// The unpenalized terms, and then those that are not 0.
    Indices terms;
    Vector values;
  };
  [[nodiscard]] Solution get_solution(Index lane) const;
  [[nodiscard]] double compute_mean_deviance(Index lane) const;
  /// The largest KKT residual, divided by λ.
  [[nodiscard]] Lanes compute_kkt_errors() const;

 private:
  using Term = CoordinateDescent<kLaneCount>::Term;

  void extrapolate(const Lanes& lambda, bool truncates);
  /// Updates η, the residuals, and the gradients of the candidates.
  void evaluate();
  void update_gradients(const Indices& indices);
  void update_row_weights();
  [[nodiscard]] Lanes compute_kkt_residuals(Index i) const;
  /// The largest residual of a candidate, as a multiple of its tolerance.
  [[nodiscard]] Lanes compute_error(double tolerance) const;
  /// Whether term i is nonzero, or its gradient exceeds its threshold at `level`, in some lane.
  [[nodiscard]] bool is_relevant(Index i, const Lanes& level) const;
  /// Computes the other terms' gradients. Returns whether any violates, and so became a candidate.
  bool add_violators();
  /// The candidates that are relevant at this `fraction` of λ.
  [[nodiscard]] Indices select_terms(double fraction) const;

  const Problem& problem_;
  const PenaltyGroups& groups_;
  Index unpenalized_count_;
  CoordinateDescent<kLaneCount> descent_;
  std::vector<Term>& terms_;
  double residual_scale_;

  Lanes lambda_;
  /// The terms that the sequential strong rule keeps, and the others, as indices into `terms_`.
  Indices candidates_;
  Indices others_;
  std::array<Vector, kLaneCount> predictors_;
  std::vector<Lanes> residuals_;
  Lanes residual_sum_;
  Lanes roundoff_;
  /// In the last batch.
  int sweep_count_ = 0;
  double max_total_weight_ = 1;
};

}  // namespace riata
