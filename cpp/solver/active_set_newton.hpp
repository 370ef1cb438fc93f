#pragma once

#include "core/types.hpp"
#include "penalty/separable_penalty.hpp"
#include "solver/active_set.hpp"
#include "solver/convergence.hpp"
#include "solver/loss.hpp"

namespace riata {

/// Whether a coefficient that reaches 0 leaves the active set, or crosses 0 and keeps its
/// subgradient.
enum class AtZero { kLeave, kCross };

/// Newton's method for the KKT conditions of the active terms, e = g − λ ∂P/∂b = 0, where g is the
/// loss's negative gradient. A step is t H⁻¹e, with t ≤ 1 from the ratio test and a line search.
///
/// If the objective is quadratic, H is exact. Otherwise its factor may be stale: L-BFGS corrects
/// it, and it is recomputed once the extra steps have cost as much as a refactorization. Cost, for
/// k active terms: O(nk + k²) per step, and O(nk² + k³) per refactorization.
class ActiveSetNewton {
 public:
  ActiveSetNewton(Loss& loss, const SeparablePenalty& penalty, ActiveSet& active);

  /// Iterates until the KKT residuals are at most tolerance · λ, or within roundoff of 0.
  void minimize(double lambda, double tolerance, AtZero at_zero);
  /// Why the last call of minimize stopped.
  [[nodiscard]] SolveStatus status() const { return status_; }
  [[nodiscard]] bool has_converged(double lambda, double tolerance) const {
    return compute_scaled_kkt_error(compute_kkt_residuals(lambda), tolerance * lambda) <= 1;
  }
  /// Whether the objective is quadratic on the active set, so that a Newton step is exact.
  [[nodiscard]] bool is_quadratic() const { return is_quadratic_; }

  /// The roundoff error of one entry of the gradient.
  [[nodiscard]] double estimate_roundoff_error() const;
  /// e
  [[nodiscard]] Vector compute_kkt_residuals(double lambda) const;
  /// The values after one more full step, which needs no pass over the data.
  Vector compute_refined_coefficients(double lambda);

 private:
  /// The largest ratio of a residual to its tolerance.
  [[nodiscard]] double compute_scaled_kkt_error(const Vector& residuals, double tolerance) const;
  [[nodiscard]] MaxStep run_ratio_test(const Vector& values, const Vector& direction,
                                       AtZero at_zero) const;
  SolveStatus iterate(double lambda, double tolerance, AtZero at_zero);
  // Each of these updates `residuals`.
  void take_exact_step(Vector& residuals, AtZero at_zero);
  void take_quasi_newton_step(double lambda, Vector& residuals, AtZero at_zero);
  double run_line_search(double lambda, const Vector& direction, MaxStep max_step,
                         Vector& residuals);

  const Loss& loss_;
  const SeparablePenalty& penalty_;
  ActiveSet& active_;
  bool is_quadratic_;
  double residual_scale_;
  /// The steps since the last refactorization that an exact Hessian would have saved.
  double extra_step_count_ = 0;
  SolveStatus status_ = SolveStatus::kConverged;
};

}  // namespace riata
