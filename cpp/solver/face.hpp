#pragma once

#include <span>

#include "penalty/penalty_groups.hpp"

namespace riata {

/// The penalty λP to second order at a point `reference`, where none of `groups` is at a kink.
///
/// A group with t = ‖w ∘ b‖ has the gradient λa, where a = w² ∘ b / t, and the Hessian
/// (λ/t) (diag(w²) − aa'). The expansion is used on the half-space a'x ≥ 0, within the limits.
class Face {
 public:
  Face(PenaltyGroups face_groups, const Vector& reference, double lambda);

  [[nodiscard]] Index size() const { return groups.size(); }
  [[nodiscard]] bool is_curved() const { return !curved_groups_.empty(); }
  /// ∂P/∂b, with the ridge part evaluated at `values`.
  [[nodiscard]] Vector compute_gradient(const Vector& values) const;
  /// λ ∂²P/∂b² times `v`.
  [[nodiscard]] Vector multiply_hessian(const Vector& v) const;
  /// Adds the lower triangle of that Hessian for the increasing `positions` to `rows`.
  void add_hessian(const Indices& positions, std::span<double* const> rows) const;
  /// Solves (diag(h) + that Hessian) x = v on the coefficients where `mask` is 1. x is 0 elsewhere.
  [[nodiscard]] Vector solve_block_diagonal(const Vector& h, const Vector& v,
                                            const Vector& mask) const;

  /// The largest t for which x + t · direction is in the face.
  [[nodiscard]] double find_max_step(const Vector& x, const Vector& direction) const;
  /// x + step_size · direction, but each coefficient or group that reaches the boundary stops
  /// there, and gets a 0 in `mask`.
  [[nodiscard]] Vector take_projected_step(const Vector& x, const Vector& direction,
                                           double step_size, Vector& mask) const;

  PenaltyGroups groups;
  /// 1 for a coefficient that is strictly within its limits at `reference`, and otherwise 0.
  Vector is_free;

 private:
  [[nodiscard]] double dot_normal(Index group, const Vector& v) const;
  [[nodiscard]] double find_step_to_limit(Index i, double value, double direction) const;
  [[nodiscard]] double find_step_to_zero(Index group, const Vector& x,
                                         const Vector& direction) const;

  /// a
  Vector normals_;
  /// The diagonal term of the Hessian.
  Vector diagonal_;
  /// λ/t for each group; 0 for a single coefficient, whose norm is linear.
  Vector curvatures_;
  /// The groups of several coefficients.
  Indices curved_groups_;
};

}  // namespace riata
