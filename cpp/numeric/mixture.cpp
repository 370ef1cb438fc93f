#include "numeric/mixture.hpp"

#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "numeric/special.hpp"

namespace riata {
namespace {

constexpr Index kTableIntervalCount = 4096;

}  // namespace

// The table is uniform in |x| / (2 + |x|), which maps the whole tail to [0, 1).
StudentTDistribution::StudentTDistribution(double degrees_of_freedom)
    : tail_probabilities_(Vector::Zero(kTableIntervalCount + 2)) {
  constexpr double kNormalDegreesOfFreedom = 1e6;
  const double a = degrees_of_freedom / 2;
  tail_probabilities_[0] = 0.5;
  for (Index i = 1; i < kTableIntervalCount; ++i) {
    const double x = 2 * to_double(i) / to_double(kTableIntervalCount - i);
    const double two_sided =
        degrees_of_freedom > kNormalDegreesOfFreedom
            ? std::erfc(x / std::numbers::sqrt2)
            : std::exp(LogIncompleteBeta(a, 0.5)(std::log(degrees_of_freedom / (x * x))) -
                       log_beta(a, 0.5));
    tail_probabilities_[i] = two_sided / 2;
  }
}

double StudentTDistribution::cdf(double x) const {
  const double position = kTableIntervalCount - 2 * kTableIntervalCount / (2 + std::abs(x));
  const auto i = static_cast<Index>(position);
  const double tail =
      tail_probabilities_[i] +
      (position - to_double(i)) * (tail_probabilities_[i + 1] - tail_probabilities_[i]);
  return x < 0 ? tail : 1 - tail;
}

double compute_mixture_quantile(const StudentTDistribution& distribution,
                                const std::vector<MixtureComponent>& components, double zero_mass,
                                double probability) {
  constexpr double kMinScale = 1e-300;
  constexpr double kMaxRadius = 1e300;
  constexpr double kRootTolerance = 1e-7;
  if (components.empty()) return 0;
  const auto continuous_cdf = [&](double x) {
    double sum = 0;
    for (const auto& [location, scale, mass] : components)
      sum += mass * distribution.cdf((x - location) / (scale + kMinScale));
    return sum;
  };
  if (zero_mass > 0 && probability >= continuous_cdf(0)) {
    if (probability <= continuous_cdf(0) + zero_mass) return 0;
    probability -= zero_mass;
  }

  const double center = components[0].location;
  const auto residual = [&](double x) { return continuous_cdf(x) - probability; };
  double radius = 4 * components[0].scale + kEpsilon * std::abs(center) + kMinScale;
  for (; residual(center - radius) > 0 || residual(center + radius) < 0; radius *= 4) {
    if (radius >= kMaxRadius) return std::copysign(radius, -residual(center));
  }
  std::uintmax_t max_iterations = 100;
  const auto [lower, upper] = boost::math::tools::toms748_solve(
      residual, center - radius, center + radius,
      [&](double a, double b) { return b - a <= kRootTolerance * radius; }, max_iterations);
  return (lower + upper) / 2;
}

}  // namespace riata
