#pragma once

#include "core/types.hpp"

namespace riata {

/// A penalty on a list of groups of coefficients, in the form that every Penalty has:
///
///     P(b) = Σ_groups ‖w ∘ b‖ + Σ_j r_j b_j² / 2,    lower ≤ b ≤ upper,    lower ≤ 0 ≤ upper.
///
/// Every vector here and in the functions has one entry for each of `terms`, so a group's entries
/// are contiguous. A coefficient with w_j = 0 is a group of its own. Below, g = −∂L/∂b.
struct PenaltyGroups {
  [[nodiscard]] Index size() const { return std::ssize(terms); }
  [[nodiscard]] Index group_count() const { return std::ssize(starts) - 1; }
  [[nodiscard]] Index width(Index group) const { return starts[group + 1] - starts[group]; }
  /// The positions of the coefficients of `groups`.
  [[nodiscard]] Indices list_positions(const Indices& groups) const;
  [[nodiscard]] PenaltyGroups select_groups(const Indices& groups) const;

  [[nodiscard]] bool is_zero(Index group, const Vector& b) const;
  /// ‖w ∘ b‖
  [[nodiscard]] double compute_norm(Index group, const Vector& b) const;
  /// The smallest λ at which 0 is optimal for the group: ‖g / w‖, over the entries of g whose
  /// direction the limits allow.
  [[nodiscard]] double compute_dual_norm(Index group, const Vector& g) const;

  [[nodiscard]] double compute_value(const Vector& b) const;
  /// P(to) − P(from), without cancellation.
  [[nodiscard]] double compute_change(const Vector& from, const Vector& to) const;
  /// The KKT residuals: the element of g − λ ∂P(b) that is closest to 0.
  [[nodiscard]] Vector compute_kkt_residuals(const Vector& b, const Vector& g, double lambda) const;

  /// The proximal operator in a diagonal metric h > 0. It sets the group's entries of `x` to the
  /// minimizer of Σ (h_j x_j² / 2 − z_j x_j) + λ P(x).
  void apply_proximal_operator(Index group, const Vector& z, const Vector& h, double lambda,
                               Vector& x) const;
  /// The minimizer of the model −g'(x − b) + Σ h_j (x_j − b_j)² / 2 + λ P(x).
  [[nodiscard]] Vector take_proximal_step(const Vector& b, const Vector& g, const Vector& h,
                                          double lambda) const;
  /// Clamps `x` to the limits, and zeroes each group whose direction opposes that in `b`.
  void project(const Vector& b, Vector& x) const;
  /// A label for each coefficient: 0 at a kink, ±2 at a limit, and otherwise ±1. P is smooth on the
  /// points that share all labels: a face.
  [[nodiscard]] Indices classify(const Vector& b) const;

  /// Indices of the CoefficientLayout.
  Indices terms;
  /// Group i has the positions from starts[i] to starts[i + 1].
  Indices starts{0};
  /// w and r
  Vector l1_weights;
  Vector l2_weights;
  Vector lower;
  Vector upper;
};

}  // namespace riata
