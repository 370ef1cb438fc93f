#pragma once

#include <optional>

#include "numeric/cholesky.hpp"
#include "penalty/separable_penalty.hpp"
#include "solver/lbfgs_history.hpp"
#include "solver/loss.hpp"
#include "solver/woodbury_solver.hpp"

namespace riata {

/// The objective's Hessian on the active set, as of the last refactorization. It is a Cholesky
/// factor, or a WoodburySolver once there are far more terms than rows.
class HessianFactorization {
 public:
  /// `terms` and `values` are those of the active set, which updates them after append and remove.
  HessianFactorization(const Matrix& design, Loss& loss, const SeparablePenalty& penalty,
                       const Indices& terms, const Vector& values);

  /// Returns the positions in `entering_columns` of those that were kept.
  Indices append(const Indices& entering_columns, IfDependent policy);
  void remove(Index position);
  /// Sets the λ that multiplies the penalty's Hessian in later factorizations.
  void set_lambda(double lambda);
  /// Factorizes at the loss's current point. A precision below kFloat64 is used only while the
  /// Hessian is well conditioned.
  void refactorize(Precision precision);
  [[nodiscard]] Index refactorization_count() const { return refactorization_count_; }
  /// The cost of refactorize, in Newton steps.
  [[nodiscard]] double estimate_refactorization_cost() const;

  [[nodiscard]] const std::vector<double>& diagonal() const {
    return woodbury_ ? woodbury_diagonal_ : factor_.diagonal();
  }
  /// Requires a penalty that is not strictly convex.
  [[nodiscard]] const Cholesky& factor() const { return factor_; }
  [[nodiscard]] Vector solve(const Vector& v) const {
    return woodbury_ ? factorize_woodbury().solve(v) : factor_.solve(v);
  }
  /// solve, with iterative refinement if the factor is not kFloat64. That case requires a piecewise
  /// linear penalty.
  [[nodiscard]] Vector solve_refined(const Vector& v) const;
  /// The trace of the hat matrix, which counts the unpenalized terms too.
  [[nodiscard]] double compute_degrees_of_freedom() const;

  /// The Newton direction, with the L-BFGS corrections since the last refactorization.
  Vector compute_direction(const Vector& kkt_residuals);
  /// Records the `kkt_residuals` after a step of `step_size` along the last direction.
  void add_secant_pair(double step_size, const Vector& kkt_residuals);

 private:
  /// Appends the rows of `all_terms` that the factor lacks.
  Indices extend_factor(const Indices& all_terms, Precision precision, IfDependent policy);
  /// Whether a rounded factor has fewer rows than `expected_size`, or a small pivot from row
  /// `first`.
  [[nodiscard]] bool is_ill_conditioned(Index first, Index expected_size) const;
  [[nodiscard]] bool should_use_woodbury(Index term_count) const;
  void extend_woodbury(const Indices& entering_columns);
  /// Factorizes only if something has changed.
  [[nodiscard]] const WoodburySolver& factorize_woodbury() const;

  const Matrix& design_;
  Loss& loss_;
  const SeparablePenalty& penalty_;
  const Indices& terms_;
  const Vector& values_;
  double lambda_ = 0;
  Cholesky factor_;
  Precision precision_ = Precision::kFloat64;
  bool allows_rounding_ = true;
  Index refactorization_count_ = 0;
  LbfgsHistory history_;
  /// Of the last direction, in the coordinates of `history_`.
  Vector last_residuals_;
  Vector last_direction_;
  mutable std::optional<WoodburySolver> woodbury_;
  mutable bool is_woodbury_factorized_ = false;
  std::vector<double> woodbury_diagonal_;
};

}  // namespace riata
