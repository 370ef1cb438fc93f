#pragma once

#include "core/types.hpp"

namespace riata {

struct Moments {
  double mean;
  /// The standard deviation; exactly 0 if the values differ only by roundoff.
  double deviation;
};

/// The weighted moments of weights.size() values. `weights` must sum to 1.
Moments compute_moments(const double* values, const Vector& weights);

/// Whether the squares of `values` can be summed without overflow or underflow.
bool has_safe_magnitude(const double* values, Index length);

inline constexpr const char* kMagnitudeRemedy =
    " has a largest absolute value above 1e140 or below 1e-140, so its squares overflow or "
    "underflow. Rescale it.";

}  // namespace riata
