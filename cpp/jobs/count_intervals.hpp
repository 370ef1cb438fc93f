#pragma once

#include "core/types.hpp"

namespace riata {

/// A new count has the variance dispersion · μ + μ²/theta, given its mean μ.
struct CountDistribution {
  double dispersion = 1;
  double theta = kInfinity;
};

/// Intervals for new counts, from the lower and upper limits of each log μ in turn, at `level`.
///
/// Those limits give log μ a center m and a variance v. μ is taken as gamma with the mean e^m and
/// the shape 1/v, and the count as negative binomial with the resulting mean and variance. An
/// interval always contains that of μ, rounded inward.
Vector compute_count_intervals(const Vector& log_mean_limits, double level,
                               CountDistribution distribution, const Progress& progress);

}  // namespace riata
