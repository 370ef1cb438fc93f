// Terms that are computed from the design's columns: a variable's curve, or a product of two.
#pragma once

#include <vector>

#include "data/matrix.hpp"

namespace riata {

enum class DerivedKind { kSpline, kLog, kProduct };

struct DerivedTerm {
  DerivedKind kind;
  /// The source design's column, or the two factors of a product.
  Indices columns;
  /// On the raw scale: a spline's three knots, a logarithm's minimum argument, or the centers that
  /// are subtracted from a product's factors.
  Vector parameters;
};

/// The term's value in each row. A spline is the nonlinear term of the restricted cubic spline,
/// ((x − k₁)₊³ − (x − k₂)₊³(k₃ − k₁)/(k₃ − k₂) + (x − k₃)₊³(k₂ − k₁)/(k₃ − k₂)) / (k₃ − k₁)².
Vector evaluate_derived_term(const Matrix& design, const DerivedTerm& term);

/// The curves that a column may have: none if it has fewer than 10 distinct values in the rows of
/// positive weight; else a spline with knots at its 10%, 50% and 90% quantiles, and its logarithm
/// if it is positive and spans a factor of 8.
std::vector<DerivedTerm> list_curves(const Matrix& design, Index column, const Vector& weights);

}  // namespace riata
