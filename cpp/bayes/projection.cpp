#include "bayes/projection.hpp"

#include <cmath>
#include <iterator>
#include <utility>

#include "core/checks.hpp"
#include "numeric/kernels.hpp"

namespace riata {

Projection::Projection(const Matrix& design, Indices fixed, Indices candidates,
                       const WorkingModel& model)
    : design_(design),
      fixed_(std::move(fixed)),
      candidates_(std::move(candidates)),
      whitening_(model.whitening),
      can_downdate_gram_(whitening_->is_diagonal()),
      inverse_norms_(size()),
      response_(model.response),
      rows_(size()) {
  // Fractions of a squared norm that remain after the projection.
  constexpr double kMinEstimableFraction = 1e-24;
  constexpr double kMinSubtractionFraction = 1e-3;
  constexpr double kMinDowndateFraction = 0.05;
  check_matrix_size(std::ssize(fixed_), std::max(design.row_count(), size()));
  if (design.stack_count() > 1 && whitening_->effect_basis() == nullptr) compute_class_products();
  const Vector squares = compute_squared_norms();
  Vector remaining = squares;
  for (const Index j : fixed_) {
    fixed_factor_.push_back(fixed_basis_.add(whitening_->apply(design.copy_column(j)), 0));
    fixed_products_.push_back(design.multiply_transpose(
        candidates_, whitening_->apply_transpose(fixed_basis_[fixed_basis_.size() - 1])));
    remaining -= fixed_products_.back().cwiseAbs2();
  }
  for (Index j = 0; j < size(); ++j) {
    can_downdate_gram_ = can_downdate_gram_ && remaining[j] >= kMinDowndateFraction * squares[j];
    if (remaining[j] < kMinSubtractionFraction * squares[j])
      remaining[j] = residualize(j).squaredNorm();
    const double shift = fixed_.size() > 1 ? design.shift(candidates_[j]) : 0;
    const bool is_estimable =
        remaining[j] > kMinEstimableFraction * squares[j] * (1 + shift * shift);
    inverse_norms_[j] = is_estimable ? 1 / std::sqrt(remaining[j]) : 0;
  }

  const double total = dot(response_, response_);
  response_coordinates_ = fixed_basis_.orthogonalize(response_);
  null_rss_ = dot(response_, response_);
  if (!(null_rss_ > kMinEstimableFraction * total)) null_rss_ = 0;
  response_ *= null_rss_ > 0 ? 1 / std::sqrt(null_rss_) : 0;
  work = to_double(design.row_count()) * to_double(size()) * to_double(fixed_basis_.size() + 2);
}

// T acts within the classes of each row, so the whitened intercepts give that row's weights.
void Projection::compute_class_products() {
  const Matrix& source = design_.source();
  const Index m = design_.predictor_count();
  Indices columns;
  for (Index j = 0; j < size(); j += m) columns.push_back(candidates_[j] / m);
  const std::vector<Vector> intercepts = whitening_->apply_to_intercepts(design_);
  for (Index k = 0; k < m; ++k) {
    for (Index l = 0; l <= k; ++l) {
      const Vector weights =
          sum_blocks(intercepts[k].cwiseProduct(intercepts[l]), design_.stack_count());
      class_products_.push_back(source.compute_gram_diagonal(columns, weights));
    }
  }
}

Vector Projection::compute_squared_norms() const {
  if (whitening_->is_diagonal())
    return design_.compute_gram_diagonal(candidates_, whitening_->weights());
  Vector squares(size());
  const Index m = design_.predictor_count();
  for (Index j = 0; j < size(); ++j) {
    if (!class_products_.empty()) {
      squares[j] = class_products_[j % m * (j % m + 3) / 2][j / m];
      continue;
    }
    const Vector column = whitening_->apply(design_.copy_column(candidates_[j]));
    squares[j] = dot(column, column);
  }
  return squares;
}

Vector Projection::residualize(Index j) const {
  Vector v = whitening_->apply(design_.copy_column(candidates_[j]));
  fixed_basis_.orthogonalize(v);
  return v;
}

Vector Projection::compute_column(Index j) const {
  return residualize(j) * inverse_norms_[j];
}

Vector Projection::multiply_transpose(const Vector& v) {
  work += to_double(design_.row_count() + 30) * to_double(size() + 8);
  return design_.multiply_transpose(candidates_, whitening_->apply_transpose(v))
      .cwiseProduct(inverse_norms_);
}

const Vector& Projection::get_response_products() {
  if (response_products_.size() == 0) response_products_ = multiply_transpose(response_);
  return response_products_;
}

void Projection::cache_row(Index j, Vector row) {
  if (std::ssize(cached_rows_) > max_cached_rows()) {
    rows_[cached_rows_.front()].reset();
    cached_rows_.pop_front();
  }
  cached_rows_.push_back(j);
  rows_[j] = std::make_shared<const Vector>(std::move(row));
}

void Projection::prefetch_gram_rows(const Indices& columns) {
  Indices missing;
  std::ranges::copy_if(columns, std::back_inserter(missing), [&](Index j) { return !rows_[j]; });
  if (!can_downdate_gram_ || missing.empty() || std::ssize(missing) > max_cached_rows()) return;
  std::vector<Vector> rows = design_.compute_gram_columns(candidates_, gather(candidates_, missing),
                                                          whitening_->weights());
  for (Index i = 0; const Index j : missing) {
    Vector& row = rows[i++];
    for (const Vector& products : fixed_products_) axpy(products, -products[j], row);
    cache_row(j, inverse_norms_[j] * row.cwiseProduct(inverse_norms_));
    work += to_double(design_.row_count() + 30) * to_double(size() + 8);
  }
}

Projection::Row Projection::get_gram_row(Index j) {
  if (!rows_[j]) cache_row(j, multiply_transpose(compute_column(j)));
  return rows_[j];
}

double Projection::get_gram_entry(Index a, Index b) {
  if (rows_[a]) return (*rows_[a])[b];
  if (rows_[b]) return (*rows_[b])[a];
  if (const Index m = design_.predictor_count(); !class_products_.empty() && a / m == b / m) {
    constexpr double kMaxMagnification = 1e4;
    const Index k = std::max(a, b) % m;
    double product = class_products_[k * (k + 1) / 2 + std::min(a, b) % m][a / m];
    const double scale = inverse_norms_[a] * inverse_norms_[b];
    const bool is_accurate = std::abs(product) * scale < kMaxMagnification;
    for (const Vector& products : fixed_products_) product -= products[a] * products[b];
    if (is_accurate) return product * scale;
  }
  const auto [entry, is_new] = entries_.try_emplace(std::minmax(a, b), 0);
  if (is_new) {
    entry->second = dot(compute_column(a), compute_column(b));
    work += 12 * to_double(design_.row_count());
  }
  return entry->second;
}

std::optional<NormalSolution> Projection::solve_normal_equations(const Indices& columns) {
  constexpr double kMinRelativePivot = 10 * kRankTolerance;
  if (!std::ranges::all_of(columns, [&](Index j) { return is_estimable(j); })) return std::nullopt;
  const Index fixed_rank = fixed_basis_.size();
  const Index count = fixed_rank + std::ssize(columns);
  Vector products = Vector::Zero(count);
  const auto fill = [&](std::span<double* const> rows) {
    for (Index a = 0; a < std::ssize(columns); ++a) {
      const Index j = columns[a];
      const double norm = 1 / inverse_norms_[j];
      double* row = rows[fixed_rank + a] + fixed_rank;
      for (Index b = 0; b < a; ++b) {
        const double entry = rows_[j] ? (*rows_[j])[columns[b]] : get_gram_entry(j, columns[b]);
        row[b] = entry * norm / inverse_norms_[columns[b]];
      }
      row[a] = norm * norm;
      products[fixed_rank + a] = get_response_products()[j] * norm * std::sqrt(null_rss_);
    }
    std::vector<double> coordinates(count);
    for (Index l = 0; l < fixed_rank; ++l) {
      for (Index a = l; a < count; ++a) {
        coordinates[a] =
            a < fixed_rank ? fixed_factor_[a][l] : fixed_products_[l][columns[a - fixed_rank]];
        products[a] += coordinates[a] * response_coordinates_[l];
        for (Index b = l; b <= a; ++b) rows[a][b] += coordinates[a] * coordinates[b];
      }
    }
  };
  Cholesky factor(count);
  factor.append(count, fill, IfDependent::kKeep);
  if (!factor.has_pivots_above(kMinRelativePivot)) return std::nullopt;
  return NormalSolution{factor.solve(products), std::move(factor)};
}

ResidualFit Projection::fit(const Indices& columns, Vector& residual) {
  check_matrix_size(std::ssize(columns), design_.row_count());
  OrthogonalBasis basis;
  for (const Index j : columns) {
    if (basis.size() + fixed_basis_.size() < design_.row_count())
      basis.add(compute_column(j), kRankTolerance);
  }
  residual = response_;
  basis.orthogonalize(residual);
  work += 2 * to_double(design_.row_count()) * to_double(std::ssize(columns) + 4) *
          to_double(basis.size() + 1);
  return {dot(residual, residual), basis.size()};
}

Vector Projection::back_substitute(Vector v) const {
  for (Index j = v.size() - 1; j >= 0; --j) {
    v[j] /= fixed_factor_[j][j];
    for (Index i = 0; i < j; ++i) v[i] -= fixed_factor_[j][i] * v[j];
  }
  return v;
}

Vector Projection::regress_on_fixed(Index j) const {
  Vector coordinates(fixed_basis_.size());
  for (Index i = 0; i < coordinates.size(); ++i) coordinates[i] = fixed_products_[i][j];
  return back_substitute(std::move(coordinates));
}

Vector Projection::regress_response_on_fixed() const {
  return back_substitute(response_coordinates_);
}

Eigen::MatrixXd Projection::invert_fixed_gram() const {
  const Index rank = fixed_basis_.size();
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Zero(rank, rank);
  for (Index l = 0; l < rank; ++l) {
    const Vector column = back_substitute(Vector::Unit(rank, l));
    for (Index j = 0; j < rank; ++j) inverse.col(j) += column[j] * column;
  }
  return inverse;
}

void Projection::solve_fixed_coefficients(Vector& coefficients) const {
  const Vector slopes = coefficients(candidates_);
  Vector coordinates = response_coordinates_;
  for (Index i = 0; i < coordinates.size(); ++i) coordinates[i] -= dot(fixed_products_[i], slopes);
  coefficients(fixed_) = back_substitute(std::move(coordinates));
}

}  // namespace riata
