#pragma once

#include "core/types.hpp"
#include "data/matrix.hpp"

namespace riata {

/// The meaning of each index of a coefficient vector: one coefficient for each column of the design
/// matrix, then the intercept, or one for each predictor of a stacked matrix. A coefficient in
/// neither list below is always 0.
struct CoefficientLayout {
  /// Column j is a candidate if penalty_factors[j] > 0, forced if it is 0, and excluded if it is
  /// infinite.
  CoefficientLayout(const Matrix& design, const Vector& penalty_factors)
      : column_count(design.column_count()),
        predictor_count(design.predictor_count()),
        intercept_count(design.has_intercept() ? predictor_count : 0) {
    for (Index k = 0; k < intercept_count; ++k) unpenalized.push_back(intercept_index() + k);
    for (Index j = 0; j < column_count; ++j) {
      if (penalty_factors[j] < kInfinity)
        (penalty_factors[j] > 0 ? candidates : unpenalized).push_back(j);
    }
  }

  /// The length of a full coefficient vector. It has an entry for the intercept even if the model
  /// has none.
  [[nodiscard]] Index coefficient_count() const { return column_count + predictor_count; }
  [[nodiscard]] Index intercept_index() const { return column_count; }
  [[nodiscard]] bool is_intercept(Index coefficient) const { return coefficient >= column_count; }
  [[nodiscard]] Index candidate_count() const { return std::ssize(candidates); }
  /// The number of unpenalized columns, which excludes the intercept.
  [[nodiscard]] Index forced_count() const { return std::ssize(unpenalized) - intercept_count; }

  /// The full coefficient vector that has `values` at `terms`, and 0 elsewhere.
  [[nodiscard]] Vector scatter(const Indices& terms, const Vector& values) const {
    Vector coefficients = Vector::Zero(coefficient_count());
    coefficients(terms) = values;
    return coefficients;
  }

  Index column_count;
  /// Matrix::predictor_count
  Index predictor_count;
  Index intercept_count;
  /// The coefficients in every model: the intercept, then the forced columns.
  Indices unpenalized;
  /// The penalized columns, in increasing order.
  Indices candidates;
};

}  // namespace riata
