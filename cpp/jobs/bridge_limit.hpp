#pragma once

#include "core/types.hpp"

namespace riata {

struct BridgeLimitOptions {
  /// The true β.
  Vector coefficients;
  /// I, the Fisher information of one observation, in row-major order.
  Vector information;
  /// ν
  double exponent = 1;
  /// λ₀, the limit of λ_n / n^(min(ν, 1) / 2).
  double lambda = 0;
  double seed = 0;
};

/// The limiting distribution of √n (β̂ − β) for the bridge estimator: that of the minimizer of
/// −u'W + ½ u'Iu + λ₀ P(u), with W ~ N(0, I). P is linear in u_j where β_j ≠ 0 (and 0 if ν < 1).
/// For ν ≤ 1 it is |u_j|^ν where β_j = 0, and a draw then costs one bridge fit; otherwise O(p²).
///
/// Sam (2008), Variable Selection Properties of L1 Penalized Regression in Generalized Linear
/// Models, PhD dissertation, University of Maryland, chapter 2.
class BridgeLimit {
 public:
  explicit BridgeLimit(BridgeLimitOptions options);
  [[nodiscard]] Vector draw(Index index) const;

 private:
  BridgeLimitOptions options_;
  /// U, with I = U'U.
  Eigen::MatrixXd upper_factor_;
};

}  // namespace riata
