// Counts with the log link: d_i = 2 (y_i log(y_i / μ_i) − (y_i − μ_i)), with μ_i = exp(η_i).
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/checks.hpp"
#include "family/log_link.hpp"
#include "family/separable_family.hpp"
#include "numeric/elementary.hpp"
#include "numeric/moments.hpp"

namespace riata {
namespace {

class Poisson final : public SeparableFamily {
 public:
  Poisson(Response response, const Vector& weights, double null_intercept)
      : SeparableFamily({.has_outliers = true, .dispersion_range = {1, kInfinity}}, weights,
                        null_intercept),
        y_(std::move(response.y)),
        offset_(std::move(response.offset)),
        log_y_(y_.unaryExpr([](double y) { return y > 0 ? std::log(y) : 0; })) {
    offset_.array() += null_intercept;
  }

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    return compute_deviances(eta + offset_, y_, log_y_);
  }
  [[nodiscard]] Vector compute_held_out_deviances(
      const HeldOutPredictions& predictions) const override {
    const Indices& rows = predictions.rows;
    return compute_deviances(predictions.eta + gather(offset_, rows), gather(y_, rows),
                             gather(log_y_, rows));
  }

  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    const auto rows = Eigen::seqN(begin, end - begin);
    out(rows) = eta(rows) + offset_(rows);
    exp_in_place(&out[begin], end - begin);
    out(rows) = weights()(rows).cwiseProduct(y_(rows) - out(rows));
  }

  [[nodiscard]] Vector compute_hessian_weights(const Vector& eta) const override {
    return weights().cwiseProduct(compute_means(eta));
  }

  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    return compute_means(eta).cwiseInverse();
  }

  // A row's Pearson term has the variance 2 + 1/μ, so single events at tiny means dominate the
  // sum. Subtracting the control variate (y − μ)/μ leaves the variance 2.
  [[nodiscard]] double compute_pearson_correction(const Vector& eta) const override {
    constexpr double kSmallMean = 0.25;
    const Vector mean = compute_means(eta);
    double correction = 0;
    for (Index i = 0; i < mean.size(); ++i) {
      if (mean[i] < kSmallMean && weights()[i] > 0)
        correction -= weights()[i] * (y_[i] / mean[i] - 1);
    }
    return correction;
  }

  [[nodiscard]] double compute_cancellation_scale() const override { return y_.maxCoeff(); }

 private:
  static Vector compute_deviances(const Vector& log_means, const Vector& y, const Vector& log_y) {
    Vector values = log_means;
    exp_in_place(values.data(), values.size());
    values = 2 * (y.cwiseProduct(log_y - log_means) - (y - values));
    return values;
  }

  [[nodiscard]] Vector compute_means(const Vector& eta) const {
    Vector mean = eta + offset_;
    exp_in_place(mean.data(), mean.size());
    return mean;
  }

  Vector y_;
  Vector offset_;
  Vector log_y_;
};

/// The intercept of the null model, log(Σy / Σe^offset), without overflow.
double compute_null_intercept(const Response& response, const Vector& weights) {
  const double max_offset = (weights.array() > 0).select(response.offset, -kInfinity).maxCoeff();
  Vector rates = response.offset.array() - max_offset;
  exp_in_place(rates.data(), rates.size());
  return std::log(weights.dot(response.y) / weights.dot(rates)) - max_offset;
}

double compute_null_deviance(const Response& response, const Vector& weights) {
  return Poisson(response, weights, compute_null_intercept(response, weights))
      .compute_mean_deviance(Vector::Zero(weights.size()));
}

/// Rejects an offset that is an exposure without its logarithm: one whose exponential overflows,
/// or one that is wide or integer and at least doubles the null deviance.
void check_offset_scale(const Response& response, const Vector& weights) {
  constexpr double kMaxRange = 700;
  constexpr double kWideRange = 30;
  constexpr double kWideIntegerRange = 5;
  const Vector& offset = response.offset;
  const double range = offset.maxCoeff() - offset.minCoeff();
  const bool is_integer =
      std::ranges::all_of(offset, [](double value) { return value == std::floor(value); });
  if (range <= (is_integer ? kWideIntegerRange : kWideRange)) return;
  const Response without_offset{response.y, Vector::Zero(offset.size())};
  if (range <= kMaxRange && compute_null_deviance(response, weights) <=
                                2 * compute_null_deviance(without_offset, weights))
    return;
  throw Error({"INVALID_OFFSET",
               "{offset} ranges from " + format_number(offset.minCoeff()) + " to " +
                   format_number(offset.maxCoeff()) +
                   ". An offset is added to the logarithm of the mean, and the counts do not vary "
                   "by a factor of e^" +
                   format_number(range) +
                   ". For a time at risk or a population size, use the option exposure."});
}

std::unique_ptr<Family> make_poisson(Response response, const ObservationWeights& weights,
                                     bool has_intercept) {
  const double null_intercept = prepare_counts(response, weights.normalized(), has_intercept);
  return std::make_unique<Poisson>(std::move(response), weights.normalized(), null_intercept);
}

}  // namespace

double prepare_counts(Response& response, const Vector& weights, bool has_intercept) {
  check_rows(
      response.y, [](double y) { return y >= 0 && y < 1e140; }, "INVALID_RESPONSE", "{y}",
      "The response of this family must be a non-negative count. Correct it, or choose another "
      "family.");
  check_rows(
      response.exposure, [](double exposure) { return exposure > 0; }, "INVALID_EXPOSURE",
      "{exposure}", "An exposure must be above 0. Correct it, or remove the row.");
  const auto [mean, deviation] = compute_moments(response.y.data(), weights);
  if (mean > 0) check_offset_scale(response, weights);
  if (response.exposure.size() > 0) response.offset.array() += response.exposure.array().log();

  const bool offset_varies = compute_moments(response.offset.data(), weights).deviation > 0;
  check(mean > 0 && (deviation > 0 || offset_varies || !has_intercept), "CONSTANT_RESPONSE",
        "{y} has the same count in every row used, so there is nothing to explain. Choose another "
        "response.");
  return has_intercept ? compute_null_intercept(response, weights) : 0;
}

double draw_count(double log_mean, Random& random) {
  constexpr double kMaxLogMean = 34;
  constexpr double kMinLogMean = -700;
  check(log_mean < kMaxLogMean, "OUT_OF_RANGE",
        "The design gives mean counts above 1e14. Use smaller coefficients.");
  const double mean = std::exp(std::max(log_mean, kMinLogMean));
  return static_cast<double>(boost::random::poisson_distribution<std::int64_t>(mean)(random));
}

double compute_squared_error(const Vector& y, const Vector& eta, double /*model_error*/) {
  double sum = 0;
  for (Index i = 0; i < y.size(); ++i) sum += std::pow(y[i] - std::exp(eta[i]), 2);
  return sum;
}

extern const FamilyDefinition kPoissonFamily{
    .name = "poisson",
    .measures = kDevianceMeasure,
    .make = make_poisson,
    .draw_response = [](double eta, const ResponseDistribution& /*distribution*/,
                        Random& random) { return SimulatedResponse{draw_count(eta, random)}; },
    .compute_simulation_error = compute_squared_error,
};

}  // namespace riata
