#pragma once

#include <array>

#include "family/family.hpp"

namespace riata {

/// The measures of a family that does not override score_held_out.
inline constexpr std::array<std::string_view, 1> kDevianceMeasure{"deviance"};

/// A family with loss L = Σ w_i d_i(η_i) / 2, for row deviances d_i and weights w_i that sum to 1.
class SeparableFamily : public Family {
 public:
  SeparableFamily(FamilyTraits traits, const Vector& weights, double null_intercept)
      : Family(traits, null_intercept), weights_(weights) {}

  /// d_i, unweighted.
  [[nodiscard]] virtual Vector compute_row_deviances(const Vector& eta) const = 0;
  /// Writes rows [begin, end) of −∂L/∂η, which is w_i (y_i − μ_i) for a canonical link, to `out`.
  virtual void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                              Vector& out) const = 0;
  /// ∂²L/∂η_i², which includes w_i.
  [[nodiscard]] virtual Vector compute_hessian_weights(const Vector& eta) const = 0;
  /// Their expectations over the response.
  [[nodiscard]] virtual Vector compute_fisher_weights(const Vector& eta) const {
    return compute_hessian_weights(eta);
  }
  /// A term of expectation 0 that lowers the variance of the mean Pearson statistic.
  [[nodiscard]] virtual double compute_pearson_correction(const Vector& /*eta*/) const { return 0; }

  [[nodiscard]] const SeparableFamily* as_separable() const final { return this; }
  [[nodiscard]] double compute_mean_deviance(const Vector& eta) const final;
  [[nodiscard]] Vector compute_negative_gradient(const Vector& eta) const final;
  [[nodiscard]] std::unique_ptr<PredictorHessian> compute_hessian(const Vector& eta) const final;
  [[nodiscard]] std::unique_ptr<PredictorHessian> compute_expected_hessian(
      const Vector& eta) const final;
  [[nodiscard]] WorkingWeights compute_working_weights(const Vector& eta) const final {
    return {compute_hessian_weights(eta)};
  }
  /// The mean deviance.
  [[nodiscard]] std::optional<double> score_held_out(
      std::string_view measure, const HeldOutPredictions& predictions) const override;

 protected:
  [[nodiscard]] const Vector& weights() const { return weights_; }
  [[nodiscard]] virtual Vector compute_held_out_deviances(
      const HeldOutPredictions& predictions) const;

 private:
  const Vector& weights_;
};

}  // namespace riata
