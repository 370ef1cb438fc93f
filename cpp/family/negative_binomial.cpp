// Counts with the variance μ + μ²/θ and the log link. With t = η − log θ and s(t) = log(1 + e^t),
// a row's loss is y·s(−t) + θ·s(t), up to terms in y and θ alone.
#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "core/checks.hpp"
#include "core/gamma_variate.hpp"
#include "family/log_link.hpp"
#include "family/separable_family.hpp"
#include "numeric/elementary.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// y·s(−t) + θ·s(t) for each row, where s(±t) = log(1 + e^−|t|) + max(±t, 0).
Vector compute_count_losses(const Vector& y, double theta, const Vector& t) {
  Vector tails = -t.cwiseAbs();
  exp_in_place(tails.data(), tails.size());
  log1p_in_place(tails.data(), tails.size());
  return y.cwiseProduct(tails - t.cwiseMin(0)) + theta * (tails + t.cwiseMax(0));
}

class NegativeBinomial final : public SeparableFamily {
 public:
  NegativeBinomial(Response response, double theta, const Vector& weights, double null_intercept)
      : SeparableFamily({.has_canonical_link = false, .has_outliers = true}, weights,
                        null_intercept),
        theta_(theta),
        y_(std::move(response.y)),
        offset_(response.offset.array() + (null_intercept - std::log(theta))),
        saturated_losses_(y_.unaryExpr([theta](double y) {
          return y > 0 ? y * std::log1p(theta / y) + theta * std::log1p(y / theta) : 0;
        })) {}

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    return 2 * (compute_count_losses(y_, theta_, eta + offset_) - saturated_losses_);
  }

  // (y − μ) / (1 + μ/θ)
  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    const auto rows = Eigen::seqN(begin, end - begin);
    out(rows) = eta(rows) + offset_(rows);
    exp_in_place(&out[begin], end - begin);
    out(rows) = weights()(rows).array() * (y_(rows).array() / (1 + out(rows).array()) -
                                           theta_ * (out(rows).array() / (1 + out(rows).array())));
  }

  [[nodiscard]] Vector compute_hessian_weights(const Vector& eta) const override {
    const Eigen::ArrayXd odds = compute_odds(eta);
    return weights().array() * (y_.array() + theta_) * (odds / (1 + odds) / (1 + odds));
  }

  [[nodiscard]] Vector compute_fisher_weights(const Vector& eta) const override {
    const Eigen::ArrayXd odds = compute_odds(eta);
    return theta_ * weights().array() * (odds / (1 + odds));
  }

  // 6/θ + 1/variance
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    const Eigen::ArrayXd odds = compute_odds(eta);
    return (6 + 1 / (odds * (1 + odds))) / theta_;
  }

  // Brent's method in log θ. The gamma functions are evaluated once for each distinct count.
  [[nodiscard]] std::optional<ThetaFit> fit_theta(const Vector& eta) const override {
    constexpr double kMinTheta = 1e-4;
    // At this multiple of the mean count, the variance exceeds the Poisson's by 0.01%.
    constexpr double kMaxRelativeTheta = 1e4;
    constexpr int kBits = 24;
    std::map<double, double> count_weights;
    for (Index i = 0; i < y_.size(); ++i) count_weights[y_[i]] += weights()[i];
    const Vector log_means = (eta + offset_).array() + std::log(theta_);
    const auto compute_mean_loss = [&](double log_theta) {
      const double theta = std::exp(log_theta);
      double loss = dot(weights(), compute_count_losses(y_, theta, log_means.array() - log_theta));
      const double log_gamma = std::lgamma(theta);
      for (const auto& [count, weight] : count_weights)
        loss -= weight * (std::lgamma(count + theta) - log_gamma);
      return 2 * loss;
    };
    const double max_theta = kMaxRelativeTheta * std::max(dot(weights(), y_), 1.0);
    const auto [log_theta, mean_loss] = boost::math::tools::brent_find_minima(
        compute_mean_loss, std::log(kMinTheta), std::log(max_theta), kBits);
    return ThetaFit{std::exp(log_theta), mean_loss};
  }

  [[nodiscard]] double compute_cancellation_scale() const override {
    return std::min(y_.maxCoeff(), theta_);
  }

 private:
  /// μ/θ
  [[nodiscard]] Vector compute_odds(const Vector& eta) const {
    Vector odds = eta + offset_;
    exp_in_place(odds.data(), odds.size());
    return odds;
  }

  double theta_;
  Vector y_;
  /// It includes the null intercept and −log θ.
  Vector offset_;
  Vector saturated_losses_;
};

/// Without Response::theta, θ is 1, as the start of an estimate.
std::unique_ptr<Family> make_negative_binomial(Response response, const ObservationWeights& weights,
                                               bool has_intercept) {
  const double theta = response.theta.value_or(1);
  check_option(theta >= 1e-6 && theta <= 1e150, "theta", theta, "from 1e-6 to 1e150");
  const double null_intercept = prepare_counts(response, weights.normalized(), has_intercept);
  return std::make_unique<NegativeBinomial>(std::move(response), theta, weights.normalized(),
                                            null_intercept);
}

}  // namespace

extern const FamilyDefinition kNegativeBinomialFamily{
    .name = "negativeBinomial",
    .measures = kDevianceMeasure,
    .has_theta = true,
    .make = make_negative_binomial,
    .draw_response =
        [](double eta, const ResponseDistribution& distribution, Random& random) {
          const double log_mean = eta + draw_log_gamma(distribution.theta, random);
          return SimulatedResponse{draw_count(log_mean, random)};
        },
    .compute_simulation_error = compute_squared_error,
};

}  // namespace riata
