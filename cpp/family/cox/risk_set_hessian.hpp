#pragma once

#include "family/cox/partial_likelihood.hpp"
#include "family/predictor_hessian.hpp"

namespace riata {

/// The exact Hessian of the partial likelihood, plus cc' for the `constraint` c.
///
/// Z'HZ = Z' diag(μ) Z − (MZ)'(MZ) + (Z'c)(Z'c)', so a Gram matrix costs O((n + E)k²) for E event
/// times, and a product O(n).
class RiskSetHessian final : public PredictorHessian {
 public:
  /// `constraint` must outlive this object.
  RiskSetHessian(PartialLikelihood likelihood, const Vector& constraint);

  [[nodiscard]] Vector multiply(const Vector& v) const override;
  void add_gram_rows(const Matrix& design, const Indices& terms, Precision precision,
                     std::span<double* const> out) const override;

 private:
  PartialLikelihood likelihood_;
  const Vector& constraint_;
  /// μ, inflated by 1e-12, so that a column without information has a positive diagonal entry.
  Vector diagonal_;
};

}  // namespace riata
