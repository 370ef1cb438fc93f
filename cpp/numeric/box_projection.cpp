#include "numeric/box_projection.hpp"

#include <algorithm>
#include <vector>

#include "numeric/cholesky.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// The point is center − Σ multiplier · column, over the binding bounds.
struct BindingBound {
  Index index;
  double value;
  /// 1 for an upper bound and −1 for a lower one: the sign that its multiplier must have.
  double sign;
  Vector column;
  double multiplier = 0;
};

/// Sets the multipliers with which all `bounds` hold, after dropping those that would need the
/// wrong sign. `factor` is that of C at their indices.
void update_multipliers(const Vector& center, std::vector<BindingBound>& bounds, Cholesky& factor) {
  while (true) {
    Vector targets(std::ssize(bounds));
    for (Index i = 0; const BindingBound& bound : bounds)
      targets[i++] = center[bound.index] - bound.value;
    targets = factor.solve(targets);
    double step_size = 1;
    Index blocking = -1;
    for (Index i = 0; i < targets.size(); ++i) {
      if (bounds[i].sign * targets[i] >= 0) continue;
      const double ratio = bounds[i].multiplier / (bounds[i].multiplier - targets[i]);
      if (ratio > step_size) continue;
      step_size = ratio;
      blocking = i;
    }
    for (Index i = 0; BindingBound& bound : bounds)
      bound.multiplier += step_size * (targets[i++] - bound.multiplier);
    if (blocking < 0) return;
    bounds.erase(bounds.begin() + blocking);
    factor.remove(blocking);
  }
}

}  // namespace

BoxProjection project_on_box(const Vector& center, const Vector& lower, const Vector& upper,
                             const std::function<Vector(Index)>& get_column) {
  BoxProjection projection{center};
  Vector& point = projection.point;
  std::vector<BindingBound> bounds;
  Cholesky factor(0);
  // The limit guards against cycling from roundoff.
  for (Index iteration = 0; iteration < 10 + 4 * point.size(); ++iteration) {
    Index worst = -1;
    double max_violation = 0;
    for (Index i = 0; i < point.size(); ++i) {
      const double violation = std::max(point[i] - upper[i], lower[i] - point[i]);
      if (!(violation > max_violation)) continue;
      max_violation = violation;
      worst = i;
    }
    if (worst < 0) break;
    const bool is_upper = point[worst] > upper[worst];
    bounds.push_back(
        {worst, is_upper ? upper[worst] : lower[worst], is_upper ? 1.0 : -1.0, get_column(worst)});
    const auto fill = [&](std::span<double* const> rows) {
      for (Index i = 0; const BindingBound& bound : bounds) rows[0][i++] = bound.column[worst];
    };
    factor.append(1, fill, IfDependent::kKeep);
    update_multipliers(center, bounds, factor);
    point = center;
    for (const BindingBound& bound : bounds) axpy(bound.column, -bound.multiplier, point);
    for (const BindingBound& bound : bounds) point[bound.index] = bound.value;
  }
  for (Index i = 0; i < point.size(); ++i) point[i] = std::clamp(point[i], lower[i], upper[i]);
  for (const BindingBound& bound : bounds)
    projection.squared_distance += bound.multiplier * (center[bound.index] - bound.value);
  return projection;
}

}  // namespace riata
