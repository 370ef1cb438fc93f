#pragma once

#include <memory>

#include "core/types.hpp"
#include "data/matrix.hpp"
#include "family/family.hpp"
#include "penalty/separable_penalty.hpp"
#include "solver/active_set.hpp"
#include "solver/active_set_newton.hpp"
#include "solver/convergence.hpp"
#include "solver/loss.hpp"

namespace riata {

/// Minimizes L(Zb) + λ P(b) at one λ, warm-started from the previous solution.
///
/// It alternates ActiveSetNewton on the active terms with a search of the inactive terms for KKT
/// violations, which then enter. The search costs O(np) at worst, and far less after screening.
class ActiveSetSolver {
 public:
  /// Starts at the null model, which has only the unpenalized terms. `penalty` must be separable.
  ActiveSetSolver(const Matrix& design, const Family& family, const Penalty& penalty);

  /// The smallest λ at which the null model is the solution. It is 0 if the null model has no
  /// residual, and infinite under a smooth penalty.
  [[nodiscard]] double null_lambda() const { return null_lambda_; }
  /// The first λ of the default grid: null_lambda for an L1 fraction of at least kMinL1Fraction.
  [[nodiscard]] double lambda_max() const { return lambda_max_; }

  /// Iterates until all KKT residuals are at most tolerance · λ, or within roundoff of 0.
  SolveStatus solve(double lambda, double tolerance);
  /// The largest KKT residual at the current point, divided by λ.
  double compute_kkt_error(double lambda);

  [[nodiscard]] const SeparablePenalty& penalty() const { return penalty_; }
  Loss& loss() { return *loss_; }
  ActiveSet& active() { return active_; }
  ActiveSetNewton& newton() { return newton_; }

 private:
  KktViolations select_entering_columns(double lambda, double tolerance);

  const SeparablePenalty& penalty_;
  Index max_active_size_;
  std::unique_ptr<Loss> loss_;
  ActiveSet active_;
  ActiveSetNewton newton_;
  double lambda_max_ = 0;
  double null_lambda_ = 0;
};

}  // namespace riata
