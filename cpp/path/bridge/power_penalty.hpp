#pragma once

#include <algorithm>
#include <cmath>

namespace riata {

/// The penalty weight · |b|^ν on one coefficient, where ν is `exponent`.
struct PowerPenalty {
  double weight;
  double exponent;

  [[nodiscard]] double value(double b) const {
    return b == 0 || weight == 0 ? 0 : weight * std::pow(std::abs(b), exponent);
  }
  [[nodiscard]] double derivative(double b) const { return b == 0 ? 0 : exponent * value(b) / b; }
  [[nodiscard]] double second_derivative(double b) const {
    return (exponent - 1) * derivative(b) / b;
  }

  /// For ν > 1: the u that minimizes ½hu² − wu + value(u). It uses Newton's method on log |u|, from
  /// above, because near ν = 1 the root may underflow.
  [[nodiscard]] double compute_proximal_point(double h, double w) const {
    constexpr int kMaxIterations = 100;
    constexpr double kMinLog = -700;
    constexpr double kLogTolerance = 1e-13;
    if (weight == 0 || w == 0) return w / h;
    const double magnitude = std::abs(w);
    double log_u = std::min(std::log(magnitude / h),
                            std::log(magnitude / (weight * exponent)) / (exponent - 1));
    for (int iteration = 0; iteration < kMaxIterations && log_u > kMinLog; ++iteration) {
      const double linear = h * std::exp(log_u);
      const double power = weight * exponent * std::exp((exponent - 1) * log_u);
      const double step = (linear + power - magnitude) / (linear + (exponent - 1) * power);
      log_u -= step;
      if (step < kLogTolerance) break;
    }
    return log_u > kMinLog ? std::copysign(std::exp(log_u), w) : 0;
  }
};

}  // namespace riata
