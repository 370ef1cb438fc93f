#include "bayes/evidence/linear_fit.hpp"

#include <algorithm>
#include <utility>

#include "core/checks.hpp"
#include "numeric/kernels.hpp"

namespace riata {

LinearFit::LinearFit(const Matrix& design, const Indices& columns, const WorkingModel& model,
                     const Indices& omitted_rows)
    : whitening_(model.whitening),
      compute_scores_(model.compute_scores),
      residual_(model.response) {
  constexpr double kMinRelativeNorm = 1e-18;
  check_matrix_size(std::ssize(columns), design.row_count());
  for (const Index j : columns) {
    Vector column = whitening_->apply(design.copy_column(j));
    for (const Index row : omitted_rows) column[row] = 0;
    const double min_squared_norm = kMinRelativeNorm * dot(column, column);
    Vector coordinates = basis_.add(std::move(column), min_squared_norm);
    if (basis_.size() == std::ssize(terms_)) continue;
    terms_.push_back(j);
    factor_.push_back(std::move(coordinates));
  }
  for (const Index row : omitted_rows) residual_[row] = 0;
  coordinates_ = basis_.orthogonalize(residual_);
}

Vector LinearFit::compute_dual_direction(Index i) const {
  Vector t = Vector::Zero(rank());
  for (Index j = i; j < rank(); ++j)
    t[j] = ((j == i ? 1 : 0) - dot(factor_[j].data(), t.data(), j)) / factor_[j][j];
  return t;
}

OrthogonalBasis LinearFit::compute_dual_basis(const Indices& columns) const {
  OrthogonalBasis directions;
  for (const Index j : columns) {
    const Index i = std::ranges::find(terms_, j) - terms_.begin();
    if (i < rank()) directions.add(compute_dual_direction(i), 0);
  }
  return directions;
}

Vector LinearFit::expand(const Vector& t) const {
  std::vector<const double*> columns(rank());
  for (Index j = 0; j < rank(); ++j) columns[j] = basis_[j].data();
  Vector result = Vector::Zero(residual_.size());
  gemv_columns(columns, t.data(), 0, result.size(), result.data());
  return result;
}

}  // namespace riata
