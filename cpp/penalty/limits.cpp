#include "penalty/limits.hpp"

#include <cmath>

#include "core/checks.hpp"
#include "core/on_demand.hpp"

namespace riata {

BoxProjection CoefficientLimits::project_step(
    const Indices& terms, const Vector& values, const Vector& step,
    const std::function<Vector(Index)>& get_column) const {
  require_full_module();
  return project_on_box(step, gather(lower, terms) - values, gather(upper, terms) - values,
                        get_column);
}

CoefficientLimits standardize_limits(const CoefficientLimits& raw, const Matrix& design,
                                     const CoefficientLayout& layout) {
  if (raw.empty()) return {};
  bool has_finite_limit = false;
  const auto standardize = [&](const Vector& limits, double sign, const char* name,
                               const char* requirement) {
    Vector standardized = Vector::Constant(layout.coefficient_count(), sign * kInfinity);
    for (Index j = 0; j < limits.size(); ++j) {
      check_option(sign * limits[j] >= 0, name, limits[j], requirement);
      if (!std::isfinite(limits[j])) continue;
      standardized[j] = limits[j] * design.scale(j);
      has_finite_limit = true;
    }
    return standardized;
  };
  CoefficientLimits limits{
      standardize(raw.lower, -1, "lowerLimits", "at most 0, since the path starts at 0"),
      standardize(raw.upper, 1, "upperLimits", "at least 0, since the path starts at 0")};
  return has_finite_limit ? limits : CoefficientLimits{};
}

}  // namespace riata
