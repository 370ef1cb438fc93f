#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/types.hpp"

namespace riata {

/// A column is linearly dependent if its relative pivot is at most this.
inline constexpr double kRankTolerance = 1e-10;

/// The largest order of a factor that a solver forms by choice. It takes 256 MB.
inline constexpr Index kMaxFactorSize = 8000;

/// Whether a dependent column is rejected, or kept with a small positive pivot.
enum class IfDependent { kReject, kKeep };

/// The updatable Cholesky factor L of a k × k matrix H = LL', in packed rows. Appending a row is a
/// forward substitution, and removing one is a sequence of Givens rotations; each costs O(k²).
class Cholesky {
 public:
  /// Adds the new rows of H's lower triangle, diagonal included, to rows that start as zeros.
  using RowFiller = std::function<void(std::span<double* const>)>;

  /// Reserves memory for `capacity` rows, up to kMaxFactorSize, so that appending does not
  /// reallocate.
  explicit Cholesky(Index capacity);

  [[nodiscard]] Index size() const { return std::ssize(diagonal_); }
  /// H's diagonal.
  [[nodiscard]] const std::vector<double>& diagonal() const { return diagonal_; }
  /// L_ii² / H_ii: 1 for a column orthogonal to the earlier ones, 0 for a dependent one.
  [[nodiscard]] double relative_pivot(Index i) const;
  /// Whether every relative pivot is above `threshold`.
  [[nodiscard]] bool has_pivots_above(double threshold) const;
  [[nodiscard]] double log_determinant() const;
  /// L's entry, for j ≤ i.
  [[nodiscard]] double at(Index i, Index j) const { return row(i)[j]; }

  /// Appends `count` rows, and returns the indices (from 0) of those that were kept.
  Indices append(Index count, const RowFiller& fill, IfDependent policy);
  /// Removes a row and column. Each of `transformed`, a vector L⁻¹v, is updated to the new L.
  void remove(Index position, std::span<Vector> transformed = {});
  void truncate(Index size);

  /// L⁻¹v
  [[nodiscard]] Vector solve_lower(Vector v) const;
  /// L'⁻¹v
  [[nodiscard]] Vector solve_upper(Vector v) const;
  /// L⁻¹
  [[nodiscard]] Eigen::MatrixXd invert_lower() const;
  /// H⁻¹v
  [[nodiscard]] Vector solve(const Vector& v) const { return solve_upper(solve_lower(v)); }

 private:
  static Index row_offset(Index i) { return i * (i + 1) / 2; }
  double* row(Index i) { return entries_.data() + row_offset(i); }
  [[nodiscard]] const double* row(Index i) const { return entries_.data() + row_offset(i); }

  template <int Count>
  void substitute_four(Index i, double* const* vectors) const;
  void substitute(Index begin, Index end, std::span<double* const> vectors) const;

  std::vector<double> entries_;
  std::vector<double> diagonal_;
  std::vector<double> inverse_pivots_;
};

}  // namespace riata
