// Tail probabilities and quantiles for tests and intervals.
#pragma once

namespace riata {

/// P(F > statistic), for F with the given degrees of freedom. The denominator's may be infinite.
double compute_f_tail(double statistic, double numerator_degrees, double denominator_degrees);

/// The t for which P(|T| ≤ t) = level. Infinite degrees of freedom give the normal distribution.
double compute_critical_value(double level, double degrees_of_freedom);

/// The least count whose CDF is at least `probability`, under the negative binomial distribution
/// with the variance mean · (1 + excess_dispersion). `normal_quantile` is that of `probability`.
/// Cost: a few incomplete beta functions, from the Wilson–Hilferty approximation.
double compute_count_quantile(double mean, double excess_dispersion, double probability,
                              double normal_quantile);

}  // namespace riata
