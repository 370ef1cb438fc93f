#pragma once

#include "core/types.hpp"
#include "data/coefficient_layout.hpp"
#include "data/matrix.hpp"
#include "numeric/box_projection.hpp"

namespace riata {

/// Bounds on coefficients, with lower ≤ 0 ≤ upper. An empty vector means no bound on that side.
struct CoefficientLimits {
  [[nodiscard]] bool empty() const { return lower.size() == 0 && upper.size() == 0; }
  /// This function and the next require the result of standardize_limits.
  [[nodiscard]] bool is_limited(Index term) const {
    return !empty() && (lower[term] > -kInfinity || upper[term] < kInfinity);
  }
  /// The step from `values` that is closest to `step` and keeps the coefficients `terms` within the
  /// limits. The metric is that of project_on_box.
  [[nodiscard]] BoxProjection project_step(const Indices& terms, const Vector& values,
                                           const Vector& step,
                                           const std::function<Vector(Index)>& get_column) const;

  Vector lower;
  Vector upper;
};

/// Validates the limits of the raw columns, and returns those of every coefficient of the
/// standardized ones. The result is empty if no limit is finite.
CoefficientLimits standardize_limits(const CoefficientLimits& raw, const Matrix& design,
                                     const CoefficientLayout& layout);

}  // namespace riata
