#include "jobs/count_intervals.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/distributions.hpp"

namespace riata {

Vector compute_count_intervals(const Vector& log_mean_limits, double level,
                               CountDistribution distribution, const Progress& progress) {
  const double z = compute_critical_value(level, kInfinity);
  const double tail = (1 - level) / 2;
  Vector limits = Vector::Zero(log_mean_limits.size());
  for (Index i = 0; i < limits.size(); i += 2) {
    if (i % 2048 == 0) progress(i, limits.size());
    const double lower = log_mean_limits[i];
    const double upper = log_mean_limits[i + 1];
    if (upper == -kInfinity) continue;
    const double mean = std::exp((lower + upper) / 2);
    const double variance = std::pow((upper - lower) / (2 * z), 2);
    const double excess = std::max(distribution.dispersion - 1, 0.0) +
                          mean * (variance + (1 + variance) / distribution.theta);
    limits[i] =
        std::min(std::ceil(std::exp(lower)), compute_count_quantile(mean, excess, tail, -z));
    limits[i + 1] =
        std::max(std::floor(std::exp(upper)), compute_count_quantile(mean, excess, 1 - tail, z));
  }
  return limits;
}

}  // namespace riata
