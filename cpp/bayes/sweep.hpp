// One least-squares model of a Projection, maintained by the sweep operator on the Gram matrix of
// (V, y). With e_j the RSS of column j on the model and r_j its product with the residual, adding j
// gives Q − r_j²/e_j, and removing it has the same form. So a neighbor's Q costs O(1), and a move
// O(kp) plus one row of V'V, for k of p columns. A column that adds no rank is aliased, and joins
// the basis when a removal makes it independent.
#pragma once

#include <limits>
#include <vector>

#include "bayes/projection.hpp"

namespace riata {

class Sweep {
 public:
  static constexpr Index kNone = -1;

  struct Addition {
    Index column;
    double rss_ratio;
    /// The decrease in Q plus the column's bonus.
    double priority;
  };

  /// With `recomputes_small_residuals`, a Q that cancellation makes inaccurate is recomputed from
  /// the rows.
  Sweep(Projection& projection, bool recomputes_small_residuals);

  [[nodiscard]] Projection& projection() const { return projection_; }
  [[nodiscard]] ResidualFit fit() const { return {rss_ratio_, std::ssize(basis_)}; }
  [[nodiscard]] const Indices& basis() const { return basis_; }
  [[nodiscard]] bool is_in_basis(Index j) const { return positions_[j] != kNone; }
  /// A basis column's slope on V.
  [[nodiscard]] double slope(Index j) const { return products_[j]; }
  /// An entry of the inverse Gram matrix of the basis columns.
  [[nodiscard]] double inverse_gram(Index a, Index b) const { return -rows_[positions_[a]][b]; }
  /// e_j for each column outside the basis; negative for one inside.
  [[nodiscard]] const Vector& residual_squares() const { return diagonal_; }

  void add(const Indices& columns);
  void remove(const Indices& columns);

  /// The fit after removing `leaving` and adding `entering`. Cost: O(changed columns³).
  ResidualFit evaluate_move(const Indices& leaving, const Indices& entering);
  ResidualFit evaluate_flip(const Indices& columns, bool is_entering) {
    if (columns.size() > 1 || (!is_entering && !aliased_columns_.empty()))
      return is_entering ? evaluate_move({}, columns) : evaluate_move(columns, {});
    const Index j = columns[0];
    if (is_entering && diagonal_[j] <= kRankTolerance) return fit();
    const ResidualFit next{rss_ratio_ - products_[j] * products_[j] / diagonal_[j],
                           std::ssize(basis_) + (is_entering ? 1 : -1)};
    return next.rss_ratio < min_accurate_ratio_ && is_entering ? refit_with(columns) : next;
  }
  /// Q with column j added, or NaN if that needs evaluate_flip.
  [[nodiscard]] double try_evaluate_addition(Index j) const {
    const double ratio = rss_ratio_ - products_[j] * products_[j] / diagonal_[j];
    const bool is_accurate = diagonal_[j] > kRankTolerance && ratio >= min_accurate_ratio_;
    return is_accurate ? ratio : std::numeric_limits<double>::quiet_NaN();
  }

  /// Up to `count` columns in decreasing order of priority, after removing the basis column
  /// `leaving` unless it is kNone. A column whose bonus is −∞ is excluded.
  [[nodiscard]] std::vector<Addition> find_best_additions(Index leaving, const Vector& bonuses,
                                                          Index count) const;

 private:
  void clear();
  void add_column(Index j);
  void pivot(Index j, const Vector& row, double sign);
  void recompute_if_inaccurate(bool must_rebuild);
  double get_swept_entry(Index a, Index b);
  ResidualFit refit_with(const Indices& columns);

  Projection& projection_;
  /// A smaller Q, computed by subtraction from 1, is inaccurate.
  double min_subtracted_ratio_;
  Indices basis_;
  Indices aliased_columns_;
  /// Each column's index in the basis, or kNone.
  Indices positions_;
  /// For each basis column, its rows of the swept matrix and of V'V.
  std::vector<Vector> rows_;
  std::vector<Projection::Row> gram_rows_;
  /// Outside the basis: e_j and r_j. Inside: minus the diagonal of the inverse Gram matrix, and
  /// the slope.
  Vector diagonal_;
  Vector products_;
  double rss_ratio_ = 1;
  /// A smaller Q, computed by subtraction from the current Q, is inaccurate.
  double min_accurate_ratio_ = 0;
  Index pivot_count_ = 0;
  /// Scratch space for the arguments of kernels.
  std::vector<double*> pointers_;
  std::vector<double> factors_;
};

}  // namespace riata
