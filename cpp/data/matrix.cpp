#include "data/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "numeric/kernels.hpp"

namespace riata {

Matrix::Matrix(Vector weights, Index column_count, bool has_intercept)
    : weights_(std::move(weights)),
      has_intercept_(has_intercept),
      means_(column_count),
      standard_deviations_(column_count),
      scales_(Vector::Ones(column_count + 1)),
      shifts_(Vector::Zero(column_count + 1)),
      norms_(column_count + 1) {}

Matrix::Matrix(const Matrix& prefix, Index added_column_count)
    : Matrix(prefix.weights_, prefix.column_count() + added_column_count, prefix.has_intercept_) {
  for (const auto field : {&Matrix::means_, &Matrix::standard_deviations_, &Matrix::scales_,
                           &Matrix::shifts_, &Matrix::norms_}) {
    std::copy_n((prefix.*field).data(), prefix.column_count(), (this->*field).data());
  }
}

Matrix::Matrix(const Matrix& source, Index predictor_count, Index stack_count)
    : weights_(tile(source.weights_, stack_count)),
      has_intercept_(source.has_intercept_),
      predictor_count_(predictor_count) {
  for (const auto field : {&Matrix::means_, &Matrix::standard_deviations_, &Matrix::scales_,
                           &Matrix::shifts_, &Matrix::norms_}) {
    this->*field = repeat_each(source.*field, predictor_count);
  }
}

void Matrix::validate_column(const Vector& values, Index column) {
  try {
    check_finite(values, "Column {columns}");
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.columns = {column};
    throw Error(diagnostic);
  }
  if (!has_safe_magnitude(values.data(), values.size())) {
    throw Error({"OUT_OF_RANGE", std::string("Column {columns}") + kMagnitudeRemedy, {column}});
  }
}

Matrix::Standardization Matrix::set_moments(Index column, Moments moments) {
  const auto [mean, deviation] = moments;
  const double center = has_intercept_ ? mean : 0;
  const double scale = has_intercept_ ? deviation : std::hypot(mean, deviation);
  const double inverse_scale = scale > 0 ? 1 / scale : 0;
  means_[column] = mean;
  standard_deviations_[column] = deviation;
  scales_[column] = scale;
  shifts_[column] = center * inverse_scale;
  return {center, inverse_scale};
}

double Matrix::sum_stored_values(const Indices& terms) const {
  double total = 0;
  for (const Index j : terms) total += to_double(count_stored_values(j));
  return total;
}

double Matrix::compute_stored_fraction() const {
  return sum_stored_values(make_index_range(column_count())) /
         std::max(to_double(row_count()) * to_double(column_count()), 1.0);
}

// A raw 0 is standardized to exactly −shift.
Index Matrix::count_nonzeros(Index j) const {
  return row_count() - std::ranges::count(copy_column(j), -shifts_[j]);
}

std::vector<Vector> Matrix::multiply_each(const Indices& terms, std::vector<Vector> vectors) const {
  for (Vector& vector : vectors) vector = multiply(terms, vector);
  return vectors;
}

std::vector<Vector> Matrix::multiply_transpose_each(const Indices& terms,
                                                    std::vector<Vector> vectors) const {
  for (Vector& vector : vectors) vector = multiply_transpose(terms, vector);
  return vectors;
}

Vector Matrix::multiply_fused(const Indices& terms, const Vector& b, Vector& product,
                              const RowBlockCallback& callback, const Vector& v) const {
  product = multiply(terms, b);
  callback(0, row_count());
  return multiply_transpose(terms, v);
}

std::optional<Vector> Matrix::bound_multiply_transpose(const Indices& /*terms*/,
                                                       const Vector& /*v*/) const {
  return std::nullopt;
}

Vector Matrix::unstandardize_column(Index j) const {
  Vector column = copy_column(j);
  for (double& value : column) value = (value + shifts_[j]) * scales_[j];
  return column;
}

Vector Matrix::unstandardize_coefficients(const Indices& terms, Vector values) const {
  Vector total_shifts = Vector::Zero(predictor_count_);
  for (Index i = 0; i < values.size(); ++i) {
    total_shifts[predictor_count_ == 1 ? 0 : terms[i] % predictor_count_] +=
        values[i] * shifts_[terms[i]];
    if (values[i] != 0) values[i] /= scales_[terms[i]];
  }
  for (Index i = 0; i < values.size(); ++i) {
    if (terms[i] >= intercept_index()) values[i] -= total_shifts[terms[i] - intercept_index()];
  }
  return values;
}

Cholesky Matrix::factorize_gram(Indices& terms, const Vector& weights, IfDependent policy) const {
  Cholesky factor(std::ssize(terms));
  const auto fill = [&](std::span<double* const> out) {
    add_gram_rows(terms, weights, Precision::kFloat64, out);
  };
  terms = gather(terms, factor.append(std::ssize(terms), fill, policy));
  return factor;
}

Matrix::Gram Matrix::compute_gram(const Vector& weights) const {
  const bool is_cacheable = weights == weights_;
  if (is_cacheable && cached_gram_) return cached_gram_;
  const Index size = column_count() + 1;
  std::optional<Eigen::MatrixXd> gram =
      is_cacheable || compute_stored_fraction() < 1 ? std::nullopt : downdate_gram(weights);
  if (!gram) {
    gram.emplace().setZero(size, size);
    add_gram_rows(make_index_range(size), weights, Precision::kFloat64, get_column_pointers(*gram));
  }
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < j; ++i) (*gram)(j, i) = (*gram)(i, j);
  }
  Gram result = std::make_shared<const Eigen::MatrixXd>(std::move(*gram));
  if (is_cacheable) cached_gram_ = result;
  return result;
}

// A fold's weights are c · weights_ − d, where d ≥ 0 is 0 outside the m held-out rows. Then
// Z'WZ = c · (cached Gram matrix) − Z' diag(d) Z, which costs O(mp²) instead of O(np²).
std::optional<Eigen::MatrixXd> Matrix::downdate_gram(const Vector& weights) const {
  // A diagonal entry that falls below this fraction has lost digits, so its column is recomputed.
  constexpr double kMinRemainingFraction = 0.05;
  double multiplier = 0;
  for (Index i = 0; i < row_count(); ++i) {
    if (weights[i] > 0) multiplier = std::max(multiplier, weights[i] / weights_[i]);
  }
  Indices reduced_rows;
  for (Index i = 0; i < row_count(); ++i) {
    if (weights[i] < (1 - 16 * kEpsilon) * multiplier * weights_[i]) reduced_rows.push_back(i);
  }
  const Index reduced_count = std::ssize(reduced_rows);
  if (2 * reduced_count > row_count() || multiplier == kInfinity) return std::nullopt;

  const Gram full_gram = compute_gram(weights_);
  const Index size = full_gram->cols();
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(size, size);
  Eigen::MatrixXd block(std::min(reduced_count, kGramBlockRows<double>), size);
  const auto columns = get_column_pointers(std::as_const(block));
  for (Index begin = 0; begin < reduced_count; begin += block.rows()) {
    const Index length = std::min(block.rows(), reduced_count - begin);
    const auto rows = std::span(reduced_rows).subspan(begin, length);
    Vector roots(length);
    for (Index i = 0; i < length; ++i)
      roots[i] = std::sqrt(multiplier * weights_[rows[i]] - weights[rows[i]]);
    for (Index j = 0; j < size; ++j)
      block.col(j).head(length) = roots.cwiseProduct(copy_column(j, rows));
    syrk_lower_rows<double>(columns, columns, length, nullptr, get_column_pointers(gram));
  }
  Indices inaccurate;
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i <= j; ++i) gram(i, j) = multiplier * (*full_gram)(i, j) - gram(i, j);
    if (gram(j, j) < kMinRemainingFraction * (*full_gram)(j, j)) inaccurate.push_back(j);
  }
  if (4 * std::ssize(inaccurate) > size) return std::nullopt;
  for (const Index j : inaccurate) {
    const Vector products =
        multiply_transpose(make_index_range(size), copy_column(j).cwiseProduct(weights));
    for (Index i = 0; i < size; ++i) gram(std::min(i, j), std::max(i, j)) = products[i];
  }
  return gram;
}

std::vector<Vector> Matrix::compute_gram_columns(const Indices& terms, const Indices& columns,
                                                 const Vector& weights) const {
  check_matrix_size(std::ssize(columns), std::ssize(terms) + std::ssize(columns));
  std::vector<Vector> products;
  if (cached_gram_ && weights == weights_) {
    for (const Index j : columns) products.emplace_back(cached_gram_->col(j)(terms));
    return products;
  }
  Indices all_terms = terms;
  append(all_terms, columns);
  products.assign(columns.size(), Vector::Zero(std::ssize(all_terms)));
  std::vector<double*> out(columns.size());
  std::ranges::transform(products, out.begin(), [](Vector& row) { return row.data(); });
  add_gram_rows(all_terms, weights, Precision::kFloat64, out);
  for (Vector& row : products) resize(row, std::ssize(terms));
  return products;
}

}  // namespace riata
