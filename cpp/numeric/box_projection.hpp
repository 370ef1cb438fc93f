#pragma once

#include <functional>

#include "core/types.hpp"

namespace riata {

struct BoxProjection {
  Vector point;
  /// (point − center)' C⁻¹ (point − center)
  double squared_distance = 0;
};

/// The point within the bounds that is closest to `center` in the metric C⁻¹, where `get_column`
/// returns a column of the positive definite matrix C. A bound that binds holds exactly.
///
/// It is Lawson and Hanson's active-set method for non-negative least squares, applied to the
/// Lagrange multipliers, so it needs one column of C for each bound that binds.
BoxProjection project_on_box(const Vector& center, const Vector& lower, const Vector& upper,
                             const std::function<Vector(Index)>& get_column);

}  // namespace riata
