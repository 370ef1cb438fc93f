// Quantiles of mixtures of t distributions.
#pragma once

#include <vector>

#include "core/types.hpp"

namespace riata {

/// Student's t distribution, with its CDF tabulated to about six digits. Infinite degrees of
/// freedom give the normal distribution.
class StudentTDistribution {
 public:
  explicit StudentTDistribution(double degrees_of_freedom);
  [[nodiscard]] double cdf(double x) const;

 private:
  Vector tail_probabilities_;
};

struct MixtureComponent {
  double location;
  double scale;
  double probability;
};

/// The quantile at `probability` of the distribution that has mass `zero_mass` at 0, and the
/// remaining mass in `components`.
double compute_mixture_quantile(const StudentTDistribution& distribution,
                                const std::vector<MixtureComponent>& components, double zero_mass,
                                double probability);

}  // namespace riata
