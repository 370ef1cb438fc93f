#include "family/links.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numeric/special.hpp"

namespace riata {
namespace {

constexpr double kLogSqrtTwoPi = 0.91893853320467274;
/// Below this margin Φ is taken from Laplace's continued fraction.
constexpr double kProbitTail = -8;

/// φ(m)/Φ(m) + m, far in the lower tail.
double compute_mills_remainder(double margin) {
  double fraction = 0;
  for (int depth = 24; depth > 0; --depth) fraction = depth / (fraction - margin);
  return fraction;
}

double normal_cdf(double x) {
  return std::erfc(-x / std::numbers::sqrt2) / 2;
}

LossDerivatives compute_probit_derivatives(double eta, bool is_event) {
  const double margin = is_event ? eta : -eta;
  const bool is_in_tail = margin < kProbitTail;
  const double remainder = is_in_tail ? compute_mills_remainder(margin) : 0;
  const double ratio = is_in_tail
                           ? remainder - margin
                           : std::exp(-margin * margin / 2 - kLogSqrtTwoPi) / normal_cdf(margin);
  return {is_event ? ratio : -ratio, ratio * (is_in_tail ? remainder : ratio + margin)};
}

double compute_probit_loss(double eta, bool is_event) {
  const double margin = is_event ? eta : -eta;
  if (margin < kProbitTail)
    return margin * margin / 2 + kLogSqrtTwoPi + std::log(compute_mills_remainder(margin) - margin);
  return margin > 0 ? -std::log1p(-normal_cdf(-margin)) : -std::log(normal_cdf(margin));
}

double compute_cumulative_hazard(double eta) {
  return std::exp(std::clamp(eta, -700.0, 600.0));
}

LossDerivatives compute_cloglog_derivatives(double eta, bool is_event) {
  const double u = compute_cumulative_hazard(eta);
  if (!is_event) return {-u, u};
  const double ratio = u / std::expm1(u);
  return {ratio, ratio * (u < 1e-3 ? u / 2 + u * u / 12 : ratio + u - 1)};
}

double compute_cloglog_loss(double eta, bool is_event) {
  const double u = compute_cumulative_hazard(eta);
  if (!is_event) return u;
  if (eta < -40) return -eta;
  return u < 1 ? -std::log(-std::expm1(-u)) : -std::log1p(-std::exp(-u));
}

}  // namespace

const std::array<Link, 2> kLinks{
    Link{"probit", compute_probit_derivatives, compute_probit_loss,
         [](double log_odds) { return log_odds / 2; }},
    Link{"cloglog", compute_cloglog_derivatives, compute_cloglog_loss,
         [](double log_odds) { return std::log(log_add_exp(0, log_odds)); }},
};

}  // namespace riata
