#pragma once

#include <optional>
#include <span>

#include "numeric/cholesky.hpp"
#include "penalty/penalty.hpp"

namespace riata {

/// The active coefficients. `l1_subgradient` fixes the region in which the penalty is smooth: for
/// an L1 norm it is the sign of each coefficient times its weight.
struct ActiveCoefficients {
  const Indices& terms;
  const Vector& values;
  const Vector& l1_subgradient;
};

/// The longest step, at most 1, that stays in the smooth region.
struct MaxStep {
  double step_size = 1;
  /// The position in the active set of the coefficient that reaches the boundary.
  std::optional<Index> blocking_index;
};

/// A sum of one term per coefficient, which is smooth except where that coefficient is 0. The
/// active-set and homotopy solvers require it. Below, g = −∂L/∂b.
class SeparablePenalty : public Penalty {
 public:
  [[nodiscard]] const SeparablePenalty* as_separable() const final { return this; }

  /// For screening: b_j = 0 is optimal while |g_j| ≤ λ · thresholds[j]. The threshold is infinite
  /// for a coefficient that is in no model.
  [[nodiscard]] virtual const Vector& entry_thresholds() const = 0;
  /// By how much b_j = 0 violates its KKT condition; not positive if the condition holds.
  [[nodiscard]] virtual double compute_violation(Index term, double negative_gradient,
                                                 double lambda) const = 0;
  /// The `l1_subgradient` with which a violating coefficient enters the active set.
  [[nodiscard]] virtual double compute_entry_subgradient(Index term,
                                                         double negative_gradient) const = 0;

  [[nodiscard]] virtual double compute_value(const ActiveCoefficients& active) const = 0;
  /// ∂P/∂b in the smooth region. At a solution, g is λ times this.
  [[nodiscard]] virtual Vector compute_gradient(const ActiveCoefficients& active) const = 0;
  /// Adds the last out.size() rows of the lower triangle of λ ∂²P/∂b² to `out`. Terms beyond the
  /// end of `values` are 0.
  virtual void add_hessian(const Indices& terms, const Vector& values, double lambda,
                           std::span<double* const> out) const = 0;
  /// The diagonal of ∂²P/∂b² by coefficient, if that matrix is diagonal and constant; else null.
  [[nodiscard]] virtual const Vector* hessian_diagonal() const { return nullptr; }
  /// The ratio test along `direction`.
  [[nodiscard]] virtual MaxStep find_max_step(const ActiveCoefficients& active,
                                              const Vector& direction) const = 0;
  /// tr(H (H + λ ∂²P/∂b²)⁻¹) for the loss's Hessian H, given the Cholesky `factor` of the sum.
  [[nodiscard]] virtual double compute_degrees_of_freedom(const Indices& terms,
                                                          const Vector& values, double lambda,
                                                          const Cholesky& factor) const = 0;

 protected:
  using Penalty::Penalty;
};

}  // namespace riata
