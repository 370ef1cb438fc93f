#include "penalty/penalty_groups.hpp"

#include <algorithm>
#include <cmath>

namespace riata {
namespace {

/// `g` if a coefficient at `value` may move in its direction, and otherwise 0.
double restrict_to_feasible(double g, double value, double lower, double upper) {
  return (g > 0 ? value >= upper : value <= lower) ? 0 : g;
}

}  // namespace

Indices PenaltyGroups::list_positions(const Indices& groups) const {
  if (group_count() == size()) return groups;
  Indices positions;
  positions.reserve(groups.size());
  for (const Index group : groups) {
    for (Index i = starts[group]; i < starts[group + 1]; ++i) positions.push_back(i);
  }
  return positions;
}

PenaltyGroups PenaltyGroups::select_groups(const Indices& groups) const {
  const Indices positions = list_positions(groups);
  PenaltyGroups selected{.terms = gather(terms, positions), .starts = Indices(groups.size() + 1)};
  for (Index i = 0; i < std::ssize(groups); ++i)
    selected.starts[i + 1] = selected.starts[i] + width(groups[i]);
  for (const auto field : {&PenaltyGroups::l1_weights, &PenaltyGroups::l2_weights,
                           &PenaltyGroups::lower, &PenaltyGroups::upper})
    selected.*field = gather(this->*field, positions);
  return selected;
}

bool PenaltyGroups::is_zero(Index group, const Vector& b) const {
  for (Index i = starts[group]; i < starts[group + 1]; ++i) {
    if (b[i] != 0) return false;
  }
  return true;
}

double PenaltyGroups::compute_norm(Index group, const Vector& b) const {
  if (width(group) == 1) return std::abs(l1_weights[starts[group]] * b[starts[group]]);
  double square = 0;
  for (Index i = starts[group]; i < starts[group + 1]; ++i)
    square += (l1_weights[i] * b[i]) * (l1_weights[i] * b[i]);
  return std::sqrt(square);
}

double PenaltyGroups::compute_dual_norm(Index group, const Vector& g) const {
  double square = 0;
  for (Index i = starts[group]; i < starts[group + 1]; ++i) {
    const double feasible = restrict_to_feasible(g[i], 0, lower[i], upper[i]);
    if (feasible == 0) continue;
    const double ratio = std::abs(feasible) / l1_weights[i];
    if (width(group) == 1) return ratio;
    square += ratio * ratio;
  }
  return std::sqrt(square);
}

double PenaltyGroups::compute_value(const Vector& b) const {
  return compute_change(Vector::Zero(size()), b);
}

double PenaltyGroups::compute_change(const Vector& from, const Vector& to) const {
  double change = 0;
  for (Index group = 0; group < group_count(); ++group) {
    double square_change = 0;
    for (Index i = starts[group]; i < starts[group + 1]; ++i) {
      const double difference = (to[i] - from[i]) * (to[i] + from[i]);
      square_change += l1_weights[i] * l1_weights[i] * difference;
      change += l2_weights[i] * difference / 2;
    }
    if (square_change != 0)
      change += square_change / (compute_norm(group, from) + compute_norm(group, to));
  }
  return change;
}

Vector PenaltyGroups::compute_kkt_residuals(const Vector& b, const Vector& g, double lambda) const {
  Vector residuals(size());
  for (Index group = 0; group < group_count(); ++group) {
    const double norm = compute_norm(group, b);
    const bool is_at_kink = norm == 0 && l1_weights[starts[group]] > 0;
    const double dual_norm = is_at_kink ? compute_dual_norm(group, g) : 0;
    const double fraction = !is_at_kink ? 1 : (dual_norm > lambda ? 1 - lambda / dual_norm : 0);
    for (Index i = starts[group]; i < starts[group + 1]; ++i) {
      const double norm_gradient = norm > 0 ? l1_weights[i] * (l1_weights[i] * b[i] / norm) : 0;
      const double residual = g[i] - lambda * (norm_gradient + l2_weights[i] * b[i]);
      residuals[i] = fraction * restrict_to_feasible(residual, b[i], lower[i], upper[i]);
    }
  }
  return residuals;
}

// For t = ‖w ∘ x‖, the solution is x_j = clamp(t z_j / (a_j t + λ w_j²)), where a = h + λr.
// Newton's method solves t / ‖w ∘ x(t)‖ = 1, which is linear in t if a / w² is constant and no
// limit binds.
void PenaltyGroups::apply_proximal_operator(Index group, const Vector& z, const Vector& h,
                                            double lambda, Vector& x) const {
  constexpr int kMaxIterations = 100;
  constexpr double kNormTolerance = 1e-13;
  const Index begin = starts[group];
  const Index end = starts[group + 1];
  const auto get_curvature = [&](Index i) { return h[i] + lambda * l2_weights[i]; };
  if (end == begin + 1) {
    const double magnitude = std::max(std::abs(z[begin]) - lambda * l1_weights[begin], 0.0);
    x[begin] = std::clamp(std::copysign(magnitude, z[begin]) / get_curvature(begin), lower[begin],
                          upper[begin]);
    return;
  }
  const double dual_norm = compute_dual_norm(group, z);
  for (Index i = begin; i < end; ++i)
    x[i] = dual_norm > lambda ? std::clamp(z[i] / get_curvature(i), lower[i], upper[i]) : 0;
  if (!(dual_norm > lambda && lambda > 0)) return;

  double min_norm = 0;
  double max_norm = compute_norm(group, x);
  double t = max_norm * (1 - lambda / dual_norm);
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    // ‖w ∘ x‖², and −t³/2 times the derivative of ‖w ∘ x‖² / t².
    double square = 0;
    double derivative = 0;
    for (Index i = begin; i < end; ++i) {
      const double denominator = get_curvature(i) * t + lambda * l1_weights[i] * l1_weights[i];
      const double unclamped = t * z[i] / denominator;
      x[i] = std::clamp(unclamped, lower[i], upper[i]);
      const double term = (l1_weights[i] * x[i]) * (l1_weights[i] * x[i]);
      square += term;
      derivative += x[i] == unclamped ? term * get_curvature(i) * t / denominator : term;
    }
    const double norm = std::sqrt(square);
    if (std::abs(norm - t) <= kNormTolerance * t) return;
    (norm > t ? min_norm : max_norm) = t;
    t += (norm - t) * square / derivative;
    if (!(t > min_norm && t <= max_norm)) t = (min_norm + max_norm) / 2;
  }
}

Vector PenaltyGroups::take_proximal_step(const Vector& b, const Vector& g, const Vector& h,
                                         double lambda) const {
  const Vector z = g + h.cwiseProduct(b);
  Vector x(size());
  for (Index group = 0; group < group_count(); ++group)
    apply_proximal_operator(group, z, h, lambda, x);
  return x;
}

void PenaltyGroups::project(const Vector& b, Vector& x) const {
  for (Index group = 0; group < group_count(); ++group) {
    double alignment = 0;
    for (Index i = starts[group]; i < starts[group + 1]; ++i) {
      x[i] = std::clamp(x[i], lower[i], upper[i]);
      alignment += (l1_weights[i] * b[i]) * (l1_weights[i] * x[i]);
    }
    if (l1_weights[starts[group]] > 0 && alignment <= 0)
      std::fill_n(&x[starts[group]], width(group), 0.0);
  }
}

Indices PenaltyGroups::classify(const Vector& b) const {
  Indices labels(size());
  for (Index group = 0; group < group_count(); ++group) {
    if (l1_weights[starts[group]] > 0 && is_zero(group, b)) continue;
    for (Index i = starts[group]; i < starts[group + 1]; ++i) {
      const bool is_negative = width(group) == 1 && l1_weights[i] > 0 && b[i] < 0;
      labels[i] = b[i] >= upper[i] ? 2 : (b[i] <= lower[i] ? -2 : (is_negative ? -1 : 1));
    }
  }
  return labels;
}

}  // namespace riata
