#include "numeric/moments.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/kernels.hpp"
#include "numeric/simd.hpp"

namespace riata {

// The corrected two-pass algorithm: the second pass also sums the roundoff error of the first.
Moments compute_moments(const double* values, const Vector& weights) {
  constexpr double kRelativeRoundoff = 1e-14;
  const Index length = weights.size();
  const double* weight = weights.data();
  const double initial_mean = dot(values, weight, length);

  std::array<simd::Doubles, 2> first_sums{};
  std::array<simd::Doubles, 2> second_sums{};
  Index offset = 0;
  for (; offset + 4 <= length; offset += 4) {
    for (Index half = 0; half < 2; ++half) {
      const simd::Doubles centered = simd::load(values + offset + 2 * half) - initial_mean;
      const simd::Doubles weighted = centered * simd::load(weight + offset + 2 * half);
      first_sums[half] += weighted;
      second_sums[half] += weighted * centered;
    }
  }
  double first = simd::sum(first_sums[0] + first_sums[1]);
  double second = simd::sum(second_sums[0] + second_sums[1]);
  for (; offset < length; ++offset) {
    const double centered = values[offset] - initial_mean;
    first += weight[offset] * centered;
    second += weight[offset] * centered * centered;
  }
  const double mean = initial_mean + first;
  const double deviation = std::sqrt(std::max(second - first * first, 0.0));
  return {mean, deviation <= kRelativeRoundoff * std::abs(mean) ? 0 : deviation};
}

bool has_safe_magnitude(const double* values, Index length) {
  const double largest = Eigen::Map<const Vector>(values, length).cwiseAbs().maxCoeff();
  return largest == 0 || (largest > 1e-140 && largest < 1e140);
}

}  // namespace riata
