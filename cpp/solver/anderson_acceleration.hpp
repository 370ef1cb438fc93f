#pragma once

#include <array>

#include "core/types.hpp"
#include "numeric/simd.hpp"

namespace riata {

/// Anderson acceleration [1] of a fixed-point iteration x ← G(x), in single precision.
///
/// The next iterate is the affine combination of the last m + 1 values of G whose residuals
/// G(x) − x combine to the smallest norm. For a linear G, that is a restarted GMRES. A step costs
/// about 3m operations per element.
///
/// [1] Anderson (1965), Iterative procedures for nonlinear integral equations, Journal of the ACM
///     12, 547–560.
class AndersonAcceleration {
 public:
  using Floats = Eigen::VectorXf;

  /// With `has_independent_lanes`, element i belongs to iteration i mod 4.
  explicit AndersonAcceleration(bool has_independent_lanes = false)
      : has_independent_lanes_(has_independent_lanes) {}

  /// Forgets all iterates.
  void reset() { count_ = 0; }
  /// `state` is G(x) on entry, and the next iterate on return, when `residual` is 0. It may end in
  /// further elements that are linear in x, and not in `residual`. The length of each is a multiple
  /// of 4.
  void advance(Floats& state, Floats& residual);

 private:
  static constexpr Index kDepth = 6;

  [[nodiscard]] Vector compute_weights(Index lane, Index size) const;

  bool has_independent_lanes_;
  /// The values of G and their residuals, in a ring.
  std::array<Floats, kDepth + 1> states_;
  std::array<Floats, kDepth + 1> residuals_;
  /// The inner products of the residuals.
  std::array<std::array<simd::Floats, kDepth + 1>, kDepth + 1> gram_{};
  /// The iterates since the last reset.
  Index count_ = 0;
};

}  // namespace riata
