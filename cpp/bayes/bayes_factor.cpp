#include "bayes/bayes_factor.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "numeric/special.hpp"

namespace riata {

// K(g), the log Bayes factor at a fixed g, in a form without cancellation.
double BayesFactor::compute_log_kernel(double g, double k, double z) const {
  if (!has_unknown_variance_) return z / 2 * g / (1 + g) - k / 2 * std::log1p(g);
  const double unexplained = g * m_ / (m_ + z);
  return (m_ - k) / 2 * std::log1p(g * z / (m_ + z) / (1 + unexplained)) -
         k / 2 * std::log1p(unexplained);
}

// The trapezoid rule in u = log(g − min_g), outwards from the mode.
GPosterior BayesFactor::compute_g_posterior(Index rank, double z) const {
  constexpr double kMaxLogDecrease = 30;
  constexpr int kModeBits = 12;
  constexpr double kDelta = 0.01;
  const auto k = static_cast<double>(rank);
  const double min_g = prior_.min_g(n_, k + n_ - m_);
  if (prior_.log_density == nullptr) {
    return {Vector::Constant(1, min_g), Vector::Ones(1), compute_log_kernel(min_g, k, z)};
  }
  const auto objective = [&](double u) {
    const double g = min_g + std::exp(u);
    return -(compute_log_kernel(g, k, z) + prior_.log_density(g, n_, min_g) + u);
  };
  const auto [mode, min_objective] =
      boost::math::tools::brent_find_minima(objective, -30.0, 70.0, kModeBits);
  const double curvature =
      (objective(mode + kDelta) - 2 * min_objective + objective(mode - kDelta)) / (kDelta * kDelta);
  // Where log B is so large that roundoff hides the curvature, it is still at most that of k + 3.
  const double step = 0.25 / std::sqrt(std::clamp(curvature, 1.0, k + 3));

  std::vector<double> nodes;
  std::vector<double> weights;
  for (const double direction : {1.0, -1.0}) {
    double decrease = 0;
    for (double u = direction > 0 ? mode : mode - step;
         decrease < kMaxLogDecrease && std::abs(u) < 200; u += direction * step) {
      decrease = objective(u) - min_objective;
      nodes.push_back(min_g + std::exp(u));
      weights.push_back(std::exp(-std::max(decrease, -kMaxLogDecrease)));
    }
  }
  return {to_vector(nodes), to_vector(weights), std::log(step) - min_objective};
}

// With t = 1/(1 + g) and h = Q + (1 − Q)t, B is √r/2 times I(a) = ∫ t^(a−1) h^(−m/2) dt up to 1/r.
// I(a + 1) is an incomplete beta function, and gives both E[t] and, by parts, I(a). Both are
// computed in units of exp K(r − 1) / √r.
Evidence BayesFactor::evaluate_beta_form(double k, double z) const {
  const double r = 1 + prior_.min_g(n_, k + n_ - m_);
  const double unexplained = m_ / (m_ + z);
  const double explained = z / (m_ + z);
  const double a = (k + 3) / 2;
  const double b = m_ / 2 - a;
  const double x = z / (z + m_ * r);
  double log_scale = compute_log_kernel(r - 1, k, z);
  double boundary_term = 1;
  double next = 0;
  if (x < (a + 1) / (a + b + 2)) {
    next = beta_fraction(a, b, x) / (r * a);
  } else {
    const double complete =
        log_beta(a, b) - b * std::log(unexplained) - a * std::log(explained) + std::log(r) / 2;
    boundary_term = std::exp(log_scale - complete);
    next = boundary_term < kEpsilon / 100
               ? 1
               : 1 - boundary_term * beta_fraction(b, a, m_ * r / (z + m_ * r)) / (r * b);
    log_scale = complete;
  }
  const double integral = ((unexplained + explained / r) * boundary_term + b * explained * next) /
                          ((a - 1) * unexplained);
  return {log_scale + std::log(integral / 2), 1 - next / integral};
}

// With a known dispersion B is √r/2 · e^(z/2) ∫ t^(a−1) e^(−zt/2) dt up to 1/r, a lower incomplete
// gamma function. Its series is summed unless the function is complete up to roundoff.
Evidence BayesFactor::evaluate_gamma_form(double k, double z) const {
  const double r = 1 + prior_.min_g(n_, k + n_ - m_);
  const double a = (k + 1) / 2;
  const double x = z / (2 * r);
  if (x > a + 9 * std::sqrt(a) + 40) {
    return {z / 2 + std::lgamma(a) - a * std::log(z / 2) + std::log(r / 4) / 2, 1 - 2 * a / z};
  }
  double next = 0;
  double term = 1 / (a + 1);
  for (int i = 2; std::abs(term) > kEpsilon * next; ++i) {
    next += term;
    term *= x / (a + i);
  }
  const double series = 1 + x * next;
  return {compute_log_kernel(r - 1, k, z) + std::log(series / (2 * a)),
          1 - a * next / (r * series)};
}

Evidence BayesFactor::operator()(Index rank, double z) const {
  constexpr double kMaxRowsForLgamma = 1e4;
  const auto k = static_cast<double>(rank);
  if (rank == 0 || k >= m_) return {};
  if (prior_.log_density == nullptr) {
    const double g = prior_.min_g(n_, k + n_ - m_);
    return {compute_log_kernel(g, k, z), g / (1 + g)};
  }
  if (!has_unknown_variance_ && prior_.log_density == hyper_g_density)
    return evaluate_gamma_form(k, z);
  if (has_unknown_variance_ && prior_.log_density == hyper_g_density && m_ - k > 3 &&
      n_ <= kMaxRowsForLgamma) {
    return evaluate_beta_form(k, z);
  }
  const auto [g, weights, log_scale] = compute_g_posterior(rank, z);
  double shrinkage_sum = 0;
  for (Index i = 0; i < g.size(); ++i) shrinkage_sum += weights[i] * g[i] / (1 + g[i]);
  return {log_scale + std::log(weights.sum()), shrinkage_sum / weights.sum()};
}

}  // namespace riata
