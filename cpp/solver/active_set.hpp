#pragma once

#include "core/types.hpp"
#include "penalty/separable_penalty.hpp"
#include "solver/hessian_factorization.hpp"
#include "solver/loss.hpp"

namespace riata {

/// The terms that may be nonzero, with their values, their gradient, and the factorization of their
/// Hessian. The unpenalized terms come first and never leave.
class ActiveSet {
 public:
  /// Starts at b = 0, with the linearly independent unpenalized terms.
  ActiveSet(const Matrix& design, Loss& loss, const SeparablePenalty& penalty);

  [[nodiscard]] Index size() const { return std::ssize(terms_); }
  [[nodiscard]] Index unpenalized_count() const { return unpenalized_count_; }
  [[nodiscard]] Index penalized_count() const { return size() - unpenalized_count_; }
  /// The number of leading terms that cannot leave: all of them, under a smooth penalty.
  [[nodiscard]] Index permanent_count() const {
    return penalty_.traits().l1_fraction == 0 ? size() : unpenalized_count_;
  }
  [[nodiscard]] const Indices& terms() const { return terms_; }
  [[nodiscard]] const Vector& values() const { return values_; }
  /// −∂L/∂b
  [[nodiscard]] const Vector& negative_gradient() const { return negative_gradient_; }
  /// See ActiveCoefficients.
  [[nodiscard]] const Vector& l1_subgradient() const { return l1_subgradient_; }
  /// The active terms with these `values`, as the penalty takes them.
  [[nodiscard]] ActiveCoefficients view(const Vector& values) const {
    return {terms_, values, l1_subgradient_};
  }
  [[nodiscard]] Vector compute_penalty_gradient(const Vector& values) const {
    return penalty_.compute_gradient(view(values));
  }
  /// The penalty's thresholds, but infinite for the active terms.
  [[nodiscard]] const Vector& entry_thresholds() const { return entry_thresholds_; }
  [[nodiscard]] const HessianFactorization& hessian() const { return hessian_; }
  HessianFactorization& hessian() { return hessian_; }

  void set_coefficients(const Vector& values);
  /// Adds the terms of `violations` with the value 0, and returns how many were kept.
  Index add(const KktViolations& violations, IfDependent policy);
  /// Unless the term's value is 0, set_coefficients must follow.
  void remove(Index position);

 private:
  Loss& loss_;
  const SeparablePenalty& penalty_;
  Indices terms_;
  Vector values_;
  Vector negative_gradient_;
  Vector l1_subgradient_;
  Vector entry_thresholds_;
  Index unpenalized_count_ = 0;
  HessianFactorization hessian_;
};

}  // namespace riata
