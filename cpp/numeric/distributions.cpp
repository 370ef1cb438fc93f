#include "numeric/distributions.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <utility>

#include "numeric/special.hpp"

namespace riata {
namespace {

/// Above this shape parameter, roundoff in log B(a, b) exceeds the distance from the limit.
constexpr double kMaxBetaShape = 1e8;

/// The regularized incomplete beta function I_x(a, b), for x of the given log odds.
double compute_beta_cdf(double a, double b, double log_odds) {
  return std::min(std::exp(LogIncompleteBeta(a, b)(log_odds) - log_beta(a, b)), 1.0);
}

}  // namespace

double compute_f_tail(double statistic, double numerator_degrees, double denominator_degrees) {
  if (std::isnan(statistic)) return statistic;
  if (statistic <= 0 || std::isinf(statistic)) return statistic <= 0 ? 1 : 0;
  if (numerator_degrees == 1 && denominator_degrees > kMaxBetaShape)
    return std::erfc(std::sqrt(statistic / 2));
  const double degrees = std::min(denominator_degrees, kMaxBetaShape);
  return compute_beta_cdf(degrees / 2, numerator_degrees / 2,
                          std::log(degrees / (numerator_degrees * statistic)));
}

double compute_critical_value(double level, double degrees_of_freedom) {
  const auto residual = [&](double t) {
    return compute_f_tail(t * t, 1, degrees_of_freedom) - (1 - level);
  };
  double upper = 4;
  while (residual(upper) > 0) upper *= 4;
  std::uintmax_t max_iterations = 100;
  return boost::math::tools::toms748_solve(
             residual, 0.0, upper, boost::math::tools::eps_tolerance<double>(42), max_iterations)
      .second;
}

double compute_count_quantile(double mean, double excess_dispersion, double probability,
                              double normal_quantile) {
  constexpr double kMaxExactMean = 1e7;
  if (mean == 0) return 0;
  const double variance = (1 + excess_dispersion) / (9 * mean);
  const double cube_root = std::max(1 - variance + normal_quantile * std::sqrt(variance), 0.0);
  const double approximation = std::round(mean * cube_root * cube_root * cube_root);
  if (!(mean <= kMaxExactMean)) return approximation;

  const double size = std::min(mean / excess_dispersion, kMaxBetaShape);
  const auto is_reached = [&](double count) {
    return count >= 0 && compute_beta_cdf(size, count + 1, std::log(size / mean)) >= probability;
  };
  // Exponential search for a bracket (lower, upper], and then bisection.
  double lower = approximation - 1;
  double upper = approximation;
  for (double step = 1; !is_reached(upper); step *= 2) lower = std::exchange(upper, upper + step);
  for (double step = 1; upper <= approximation && is_reached(lower); step *= 2)
    upper = std::exchange(lower, lower - step);
  while (upper - lower > 1) {
    const double middle = std::floor((lower + upper) / 2);
    (is_reached(middle) ? upper : lower) = middle;
  }
  return upper;
}

}  // namespace riata
