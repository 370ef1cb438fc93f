#include "solver/face.hpp"

#include <algorithm>
#include <utility>

namespace riata {

Face::Face(PenaltyGroups face_groups, const Vector& reference, double lambda)
    : groups(std::move(face_groups)),
      is_free(size()),
      normals_(size()),
      diagonal_(size()),
      curvatures_(groups.group_count()) {
  for (Index group = 0; group < groups.group_count(); ++group) {
    const double norm = groups.compute_norm(group, reference);
    const bool is_curved = groups.width(group) > 1 && norm > 0;
    if (is_curved) curved_groups_.push_back(group);
    curvatures_[group] = is_curved ? lambda / norm : 0;
    for (Index i = groups.starts[group]; i < groups.starts[group + 1]; ++i) {
      const double weight = groups.l1_weights[i];
      normals_[i] = norm > 0 ? weight * (weight * reference[i] / norm) : 0;
      diagonal_[i] = lambda * groups.l2_weights[i] + curvatures_[group] * weight * weight;
      is_free[i] = reference[i] > groups.lower[i] && reference[i] < groups.upper[i] ? 1 : 0;
    }
  }
}

double Face::dot_normal(Index group, const Vector& v) const {
  double product = 0;
  for (Index i = groups.starts[group]; i < groups.starts[group + 1]; ++i)
    product += normals_[i] * v[i];
  return product;
}

Vector Face::compute_gradient(const Vector& values) const {
  return normals_ + groups.l2_weights.cwiseProduct(values);
}

Vector Face::multiply_hessian(const Vector& v) const {
  Vector product = diagonal_.cwiseProduct(v);
  for (const Index group : curved_groups_) {
    const double factor = curvatures_[group] * dot_normal(group, v);
    for (Index i = groups.starts[group]; i < groups.starts[group + 1]; ++i)
      product[i] -= factor * normals_[i];
  }
  return product;
}

void Face::add_hessian(const Indices& positions, std::span<double* const> rows) const {
  Index group = 0;
  for (Index a = 0; a < std::ssize(positions); ++a) {
    const Index i = positions[a];
    while (groups.starts[group + 1] <= i) ++group;
    rows[a][a] += diagonal_[i];
    for (Index b = a; b >= 0 && positions[b] >= groups.starts[group]; --b)
      rows[a][b] -= curvatures_[group] * normals_[i] * normals_[positions[b]];
  }
}

// By the Sherman–Morrison formula. Its denominator 1 − (λ/t) Σ a_i² / (h_i + diagonal_i) is summed
// from positive terms, using Σ (a_i / w_i)² = 1.
Vector Face::solve_block_diagonal(const Vector& h, const Vector& v, const Vector& mask) const {
  const Vector inverses = mask.cwiseQuotient(h + diagonal_);
  Vector x = inverses.cwiseProduct(v);
  for (const Index group : curved_groups_) {
    double denominator = 0;
    for (Index i = groups.starts[group]; i < groups.starts[group + 1]; ++i) {
      const double weight = groups.l1_weights[i];
      const double ridge = std::max(diagonal_[i] - curvatures_[group] * weight * weight, 0.0);
      const double unit = normals_[i] / weight;
      denominator += unit * unit * (mask[i] > 0 ? (h[i] + ridge) * inverses[i] : 1);
    }
    const double factor = curvatures_[group] * dot_normal(group, x) / denominator;
    for (Index i = groups.starts[group]; i < groups.starts[group + 1]; ++i)
      x[i] += factor * normals_[i] * inverses[i];
  }
  return x;
}

double Face::find_step_to_limit(Index i, double value, double direction) const {
  if (direction == 0) return kInfinity;
  return std::max(((direction > 0 ? groups.upper[i] : groups.lower[i]) - value) / direction, 0.0);
}

double Face::find_step_to_zero(Index group, const Vector& x, const Vector& direction) const {
  const double rate = dot_normal(group, direction);
  return rate < 0 ? std::max(-dot_normal(group, x) / rate, 0.0) : kInfinity;
}

double Face::find_max_step(const Vector& x, const Vector& direction) const {
  double step_size = kInfinity;
  for (Index group = 0; group < groups.group_count(); ++group)
    step_size = std::min(step_size, find_step_to_zero(group, x, direction));
  for (Index i = 0; i < size(); ++i)
    step_size = std::min(step_size, find_step_to_limit(i, x[i], direction[i]));
  return step_size;
}

Vector Face::take_projected_step(const Vector& x, const Vector& direction, double step_size,
                                 Vector& mask) const {
  Vector next = x + step_size * direction;
  for (Index group = 0; group < groups.group_count(); ++group) {
    const bool reaches_zero = find_step_to_zero(group, x, direction) <= step_size;
    for (Index i = groups.starts[group]; i < groups.starts[group + 1]; ++i) {
      if (!reaches_zero && find_step_to_limit(i, x[i], direction[i]) > step_size) {
        next[i] = std::clamp(next[i], groups.lower[i], groups.upper[i]);
        continue;
      }
      next[i] = reaches_zero ? 0 : (direction[i] > 0 ? groups.upper[i] : groups.lower[i]);
      mask[i] = 0;
    }
  }
  return next;
}

}  // namespace riata
