// Positive values with a constant coefficient of variation and the log link:
// d_i = 2 (y_i / μ_i − 1 − log(y_i / μ_i)), with μ_i = exp(η_i).
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "core/gamma_variate.hpp"
#include "family/log_link.hpp"
#include "family/separable_family.hpp"
#include "numeric/elementary.hpp"
#include "numeric/kernels.hpp"
#include "numeric/moments.hpp"

namespace riata {
namespace {

class Gamma final : public SeparableFamily {
 public:
  /// `log_y` excludes the offset and the null intercept.
  Gamma(Vector log_y, const Vector& weights, double null_intercept)
      : SeparableFamily({.has_canonical_link = false,
                         .has_outliers = true,
                         .can_separate = false,
                         .dispersion_range = {0, kInfinity}},
                        weights, null_intercept),
        log_y_(std::move(log_y)) {}

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    // Below this |log(y / μ)|, the Taylor series is more accurate than the difference.
    constexpr double kSeriesLimit = 1e-3;
    Vector deviances = compute_ratios(eta);
    for (Index i = 0; i < eta.size(); ++i) {
      const double t = log_y_[i] - eta[i];
      deviances[i] = std::abs(t) < kSeriesLimit ? t * t * (1 + t / 3 + t * t / 12)
                                                : 2 * (deviances[i] - 1 - t);
    }
    return deviances;
  }

  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    const auto rows = Eigen::seqN(begin, end - begin);
    out(rows) = log_y_(rows) - eta(rows);
    exp_in_place(&out[begin], end - begin);
    out(rows) = weights()(rows).cwiseProduct(out(rows)) - weights()(rows);
  }

  [[nodiscard]] Vector compute_hessian_weights(const Vector& eta) const override {
    return weights().cwiseProduct(compute_ratios(eta));
  }

  [[nodiscard]] Vector compute_fisher_weights(const Vector& /*eta*/) const override {
    return weights();
  }

  // 6φ, at the Pearson estimate of φ.
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    const Vector residuals = compute_ratios(eta).array() - 1;
    return Vector::Constant(
        eta.size(), 6 * weighted_sum_of_squares(residuals.data(), weights().data(), eta.size()));
  }

  [[nodiscard]] double compute_cancellation_scale() const override { return 1; }

 private:
  /// y / μ
  [[nodiscard]] Vector compute_ratios(const Vector& eta) const {
    Vector ratios = log_y_ - eta;
    exp_in_place(ratios.data(), ratios.size());
    return ratios;
  }

  Vector log_y_;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): the registry fixes the signature
std::unique_ptr<Family> make_gamma(Response response, const ObservationWeights& observations,
                                   bool has_intercept) {
  const Vector& weights = observations.normalized();
  check_rows(
      response.y, [](double y) { return y > 0; }, "INVALID_RESPONSE", "{y}",
      "A gamma response must be above 0. Correct it, or choose another family.");
  Vector log_y = response.y.unaryExpr([](double y) { return std::log(y); }) - response.offset;
  check(compute_moments(log_y.data(), weights).deviation > 0 || !has_intercept, "CONSTANT_RESPONSE",
        "{y} has the same value in every row used, so there is nothing to explain. Choose another "
        "response.");
  // The null model's mean is the weighted mean of y / e^offset.
  const double maximum = (weights.array() > 0).select(log_y, -kInfinity).maxCoeff();
  Vector scaled = log_y.array() - maximum;
  exp_in_place(scaled.data(), scaled.size());
  const double null_intercept = has_intercept ? maximum + std::log(dot(weights, scaled)) : 0;
  log_y.array() -= null_intercept;
  return std::make_unique<Gamma>(std::move(log_y), weights, null_intercept);
}

SimulatedResponse draw_gamma_response(double eta, const ResponseDistribution& distribution,
                                      Random& random) {
  constexpr double kMaxLogValue = 300;
  const double log_y = eta + draw_log_gamma(std::pow(distribution.sigma, -2), random);
  return {std::exp(std::clamp(log_y, -kMaxLogValue, kMaxLogValue))};
}

}  // namespace

extern const FamilyDefinition kGammaFamily{
    .name = "gamma",
    .measures = kDevianceMeasure,
    .make = make_gamma,
    .draw_response = draw_gamma_response,
    .compute_simulation_error = compute_squared_error,
};

}  // namespace riata
