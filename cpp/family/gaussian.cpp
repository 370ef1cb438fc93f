// The normal linear model: d_i = (y_i − η_i)².
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "family/separable_family.hpp"
#include "numeric/moments.hpp"

namespace riata {
namespace {

class Gaussian final : public SeparableFamily {
 public:
  Gaussian(Vector y, const Vector& weights, double null_intercept)
      : SeparableFamily({.is_gaussian = true,
                         .has_quadratic_loss = true,
                         .has_outliers = true,
                         .can_separate = false,
                         .dispersion_range = {0, kInfinity}},
                        weights, null_intercept),
        y_(std::move(y)) {
    y_.array() -= null_intercept;
  }

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    return (y_ - eta).cwiseAbs2();
  }
  [[nodiscard]] Vector compute_held_out_deviances(
      const HeldOutPredictions& predictions) const override {
    return (gather(y_, predictions.rows) - predictions.eta).cwiseAbs2();
  }
  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    const auto rows = Eigen::seqN(begin, end - begin);
    out(rows) = weights()(rows).cwiseProduct(y_(rows) - eta(rows));
  }
  [[nodiscard]] Vector compute_hessian_weights(const Vector& /*eta*/) const override {
    return weights();
  }
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    return Vector::Zero(eta.size());
  }
  [[nodiscard]] double compute_predictor_scale() const override {
    return std::sqrt(compute_mean_deviance(Vector::Zero(y_.size())));
  }

 private:
  Vector y_;
};

std::unique_ptr<Family> make_gaussian(Response response, const ObservationWeights& observations,
                                      bool has_intercept) {
  const Vector& weights = observations.normalized();
  Vector y = std::move(response.y);
  y -= response.offset;
  if (!has_safe_magnitude(y.data(), y.size())) {
    throw Error({"OUT_OF_RANGE", std::string("{y}") + kMagnitudeRemedy});
  }
  const auto [mean, deviation] = compute_moments(y.data(), weights);
  check(deviation > 0 || (!has_intercept && mean != 0), "CONSTANT_RESPONSE",
        "{y} has the same value in every row used, so there is nothing to explain. Choose another "
        "response.");
  return std::make_unique<Gaussian>(std::move(y), weights, has_intercept ? mean : 0);
}

}  // namespace

extern const FamilyDefinition kGaussianFamily{
    .name = "gaussian",
    .measures = kDevianceMeasure,
    .make = make_gaussian,
    .draw_response =
        [](double eta, const ResponseDistribution& distribution, Random& random) {
          return SimulatedResponse{eta + distribution.sigma * random.normal()};
        },
    .compute_simulation_error = get_model_error,
};

}  // namespace riata
