#include "criteria/fully_bayes.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "numeric/special.hpp"

namespace riata {

// J = ∫ exp g(u) du over u ≤ log r. g is concave, so the integral runs outwards from its mode, on
// panels that grow geometrically, until the integrand is negligible.
double compute_log_prior_integral(double k, double p, double sum, const Hyperprior& prior) {
  constexpr double kNegligibleLogRatio = 22;
  constexpr int kModePrecisionBits = 12;
  constexpr unsigned kMaxSubdivisions = 12;
  const double rate = sum + 1 / prior.b;
  const double log_c = std::log(kLaplaceConstant);
  const LogIncompleteBeta log_mass(k + prior.alpha, p - k + prior.beta);
  const auto g = [&](double u) {
    return (k + prior.a) * u - rate * std::exp(u) + log_mass(-(u + log_c));
  };

  const double upper_limit = std::log(prior.r);
  // The incomplete beta function decreases in u, so the mode is below that of the other terms.
  const double max_mode = std::min(upper_limit, std::log((k + prior.a) / rate));
  const auto [mode, negative_maximum] = boost::math::tools::brent_find_minima(
      [&](double u) { return -g(u); }, max_mode - 60, max_mode, kModePrecisionBits);
  const auto integrand = [&g, negative_maximum = negative_maximum](double u) {
    return std::exp(g(u) + negative_maximum);
  };

  // It is not 0 where the mode is at the limit r.
  const double slope = (negative_maximum + g(mode - 1e-3)) / 1e-3;
  double total = 0;
  for (const double direction : {-1.0, 1.0}) {
    double width = std::min(2.5 / std::sqrt(k + prior.a + 1), 12 / std::abs(slope));
    double from = mode;
    for (double relative_density = 1; relative_density > std::exp(-kNegligibleLogRatio) &&
                                      (direction < 0 || from < upper_limit);) {
      const double to = std::min(from + direction * width, upper_limit);
      // A panel far in the tail needs little relative accuracy. Kronrod's error estimate is that of
      // the much worse Gauss rule.
      const double tolerance = std::min(1e-5 / relative_density, 0.5);
      total += boost::math::quadrature::gauss_kronrod<double, 15>::integrate(
          integrand, std::min(from, to), std::max(from, to), kMaxSubdivisions, tolerance);
      relative_density = integrand(to);
      from = to;
      width *= 1.6;
    }
  }
  return std::log(total) - negative_maximum;
}

double compute_fully_bayes(const ModelStatistics& model, const CriterionContext& context,
                           Hyperprior prior) {
  const double noise_scale = std::sqrt(context.dispersion);
  const double sum = model.penalty / noise_scale;
  if (context.options.fbc_in_units_of_y) {
    prior.b *= noise_scale;
    prior.r *= noise_scale;
  }
  return compute_scaled_deviance(model, context) - 2 * model.size * std::log(kLaplaceConstant) -
         2 * compute_log_prior_integral(model.size, context.candidate_count, sum, prior);
}

}  // namespace riata
