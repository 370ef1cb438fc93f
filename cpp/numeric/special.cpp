#include "numeric/special.hpp"

#include <algorithm>
#include <cmath>

#include "core/types.hpp"

namespace riata {

double log_add_exp(double a, double b) {
  return a == -kInfinity ? b : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

double log_beta(double a, double b) {
  return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
}

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

// The fraction of DLMF 8.17.22, two terms at a time. Its convergents are numerator / denominator,
// and are rescaled so that the latest denominator is 1.
double beta_fraction(double a, double b, double x) {
  constexpr int kMaxIterations = 1'000'000;
  double previous_denominator = 1 / (1 - (a + b) * x / (a + 1));
  double previous_numerator = previous_denominator;
  double numerator = previous_denominator;
  for (int pair = 1; pair < kMaxIterations; ++pair) {
    const double m = pair;
    const double middle = a + 2 * m;
    const double scale = x / ((middle - 1) * middle * (middle + 1));
    const double even = m * (b - m) * (middle + 1) * scale;
    const double odd = -(a + m) * (a + b + m) * (middle - 1) * scale;
    const double even_numerator = numerator + even * previous_numerator;
    const double even_denominator = 1 + even * previous_denominator;
    const double inverse = 1 / (even_denominator + odd);
    const double next = (even_numerator + odd * numerator) * inverse;
    if (std::abs(next - numerator) <= 1e-14 * std::abs(next)) return next;
    previous_numerator = even_numerator * inverse;
    previous_denominator = even_denominator * inverse;
    numerator = next;
  }
  return numerator;
}

double LogIncompleteBeta::operator()(double log_odds) const {
  const double log_larger = -std::log1p(std::exp(-std::abs(log_odds)));
  const double log_x = log_larger + std::min(log_odds, 0.0);
  const double log_complement = log_larger - std::max(log_odds, 0.0);
  const double log_prefactor = a_ * log_x + b_ * log_complement;
  const double x = std::exp(log_x);
  if (x < (a_ + 1) / (a_ + b_ + 2)) return log_prefactor + std::log(beta_fraction(a_, b_, x) / a_);
  if (log_prefactor < log_complete_ - 45) return log_complete_;
  return log_complete_ + std::log1p(-std::exp(log_prefactor - log_complete_) *
                                    beta_fraction(b_, a_, std::exp(log_complement)) / b_);
}

}  // namespace riata
