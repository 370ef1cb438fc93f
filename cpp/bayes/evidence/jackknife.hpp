// The one-step jackknife of a LinearFit over units: rows, clusters or blocks of time.
//
// With X = QR, a unit's rows Q_g and its residuals r_g, deleting the unit changes t'Q'y by
//
//     δ_g = t'Q_g'(I − c·Q_g Q_g')⁻¹ r_g
//
// and V = Σ δ_g² estimates the variance of t'Q'y. For c = 1 and rows as units, V is the HC3
// estimator. A unit that stands for f copies counts as f units. If the fit has exact scores, δ_g is
// their sum over the unit, divided by 1 − c·leverage. Cost: O(nk²) once, and O(nk) for each t.
#pragma once

#include <vector>

#include "bayes/evidence/linear_fit.hpp"

namespace riata {

class Jackknife {
 public:
  /// Each entry is the sum over the copies of one unit.
  struct Influence {
    /// δ_g·√f, whose square is the unit's term of V.
    Vector change;
    /// The expectation of that square if the model holds with a noise variance of 1.
    Vector expected_square;
    /// ‖Q_g t‖²
    Vector information;
  };

  /// Rows as units. `counts` has each row's f, or is empty. `leverage_factor` is c.
  Jackknife(const LinearFit& fit, const Vector& counts, double leverage_factor);
  Jackknife(const LinearFit& fit, const RowGroups& units, double leverage_factor);

  [[nodiscard]] const Vector& counts() const { return counts_; }
  [[nodiscard]] Indices get_rows(Index unit) const {
    return unit_rows_.empty() ? Indices{unit} : unit_rows_[unit];
  }
  [[nodiscard]] Influence compute_influence(const Vector& t) const;

 private:
  [[nodiscard]] double compute_variance_factor(double leverage) const;
  void adjust_unit_residuals(Index unit);

  const LinearFit& fit_;
  double leverage_factor_;
  Vector counts_;
  /// Empty if the units are rows.
  std::vector<Indices> unit_rows_;
  /// (I − c·Q_g Q_g')⁻¹ r_g / √f
  Vector adjusted_residuals_;
  /// For rows: (1 − h) / (1 − ch)², for the leverage h.
  Vector variance_factors_;
  /// For rows: √f · (1 − ch).
  Vector divisors_;
};

}  // namespace riata
