#include "solver/woodbury_solver.hpp"

#include "core/checks.hpp"
#include "core/on_demand.hpp"
#include "numeric/kernels.hpp"

namespace riata {

WoodburySolver::WoodburySolver(const Matrix& design) : design_(design) {
  check_matrix_size(design.row_count(), design.row_count());
  kernel_.setZero(design.row_count(), design.row_count());
}

void WoodburySolver::add_to_kernel(const Indices& terms, const Vector& multipliers) {
  constexpr Index kBatchSize = 16;
  for (Index first = 0; first < multipliers.size(); first += kBatchSize) {
    const Index count = std::min(kBatchSize, multipliers.size() - first);
    std::vector<Vector> columns(count);
    std::vector<const double*> pointers(count);
    for (Index j = 0; j < count; ++j)
      pointers[j] = (columns[j] = design_.copy_column(terms[first + j])).data();
    Vector scaled(count);
    for (Index i = 0; i < kernel_.cols(); ++i) {
      for (Index j = 0; j < count; ++j) scaled[j] = multipliers[first + j] * pointers[j][i];
      gemv_columns(pointers, scaled.data(), 0, i + 1, &kernel_(0, i));
    }
  }
}

void WoodburySolver::append(const Indices& terms, const Vector& l2_weights) {
  require_full_module();
  Indices added;
  std::vector<double> inverses;
  for (Index i = 0; i < l2_weights.size(); ++i) {
    (l2_weights[i] > 0 ? added : unpenalized_terms_).push_back(terms[i]);
    if (l2_weights[i] > 0) inverses.push_back(1 / l2_weights[i]);
  }
  add_to_kernel(added, to_vector(inverses));
  riata::append(penalized_terms_, added);
  resize(inverse_l2_weights_, std::ssize(penalized_terms_));
  std::ranges::copy(inverses, inverse_l2_weights_.end() - std::ssize(added));
}

void WoodburySolver::remove(Index position) {
  require_full_module();
  const Index index = position - std::ssize(unpenalized_terms_);
  add_to_kernel({penalized_terms_[index]}, Vector::Constant(1, -inverse_l2_weights_[index]));
  penalized_terms_.erase(penalized_terms_.begin() + index);
  erase(inverse_l2_weights_, index);
}

void WoodburySolver::factorize(const Vector& weights, double lambda) {
  require_full_module();
  sqrt_weights_ = weights.cwiseSqrt();
  // The floor keeps the system solvable at λ = 0.
  constexpr double kMinRelativeLambda = 1e-11;
  lambda_ = std::max(lambda, kMinRelativeLambda * dot(weights, kernel_.diagonal()));
  kernel_factor_.truncate(0);
  kernel_factor_.append(
      design_.row_count(),
      [&](std::span<double* const> rows) {
        for (Index i = 0; i < design_.row_count(); ++i) {
          const double factor = sqrt_weights_[i] / lambda_;
          for (Index j = 0; j <= i; ++j) rows[i][j] = factor * sqrt_weights_[j] * kernel_(j, i);
          rows[i][i] += 1;
        }
      },
      IfDependent::kKeep);
  unpenalized_columns_.clear();
  for (const Index j : unpenalized_terms_)
    unpenalized_columns_.push_back(
        kernel_factor_.solve_lower(design_.copy_column(j).cwiseProduct(sqrt_weights_)));
  schur_factor_.truncate(0);
  schur_factor_.append(
      std::ssize(unpenalized_terms_),
      [&](std::span<double* const> rows) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
          for (std::size_t j = 0; j <= i; ++j)
            rows[i][j] = dot(unpenalized_columns_[i], unpenalized_columns_[j]);
        }
      },
      IfDependent::kKeep);
}

Vector WoodburySolver::solve(const Vector& g) const {
  require_full_module();
  const Index unpenalized_count = std::ssize(unpenalized_terms_);
  const Vector scales = inverse_l2_weights_ / lambda_;
  const Vector diagonal_solution = g.tail(scales.size()).cwiseProduct(scales);
  Vector fitted = kernel_factor_.solve_lower(
      design_.multiply(penalized_terms_, diagonal_solution).cwiseProduct(sqrt_weights_));
  Vector x(unpenalized_count);
  for (Index i = 0; i < unpenalized_count; ++i) x[i] = g[i] - dot(unpenalized_columns_[i], fitted);
  x = schur_factor_.solve(x);
  for (Index i = 0; i < unpenalized_count; ++i) axpy(unpenalized_columns_[i], x[i], fitted);
  const Vector correction = design_.multiply_transpose(
      penalized_terms_, kernel_factor_.solve_upper(fitted).cwiseProduct(sqrt_weights_));
  resize(x, g.size());
  x.tail(scales.size()) = diagonal_solution - correction.cwiseProduct(scales);
  return x;
}

// I − hat = L'⁻¹ (I − U (U'U)⁻¹ U') L⁻¹
double WoodburySolver::compute_hat_trace() const {
  require_full_module();
  double trace = to_double(design_.row_count());
  Vector projections(std::ssize(unpenalized_terms_));
  for (Index i = 0; i < design_.row_count(); ++i) {
    const Vector column = kernel_factor_.solve_lower(Vector::Unit(design_.row_count(), i));
    for (Index j = 0; j < projections.size(); ++j)
      projections[j] = dot(unpenalized_columns_[j], column);
    trace -= dot(column, column) - dot(projections, schur_factor_.solve(projections));
  }
  return trace;
}

}  // namespace riata
