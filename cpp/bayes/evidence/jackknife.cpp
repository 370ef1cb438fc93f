#include "bayes/evidence/jackknife.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr double kMinDenominator = 1e-12;

/// (I − factor·A'A)⁻¹v
Vector solve_shifted_gram(const Eigen::MatrixXd& a, double factor, const Vector& v) {
  Cholesky cholesky(a.cols());
  const auto fill = [&](std::span<double* const> rows) {
    for (Index i = 0; i < a.cols(); ++i) {
      for (Index j = 0; j <= i; ++j)
        rows[i][j] =
            (i == j ? 1 + kMinDenominator : 0) - factor * dot(&a(0, i), &a(0, j), a.rows());
    }
  };
  cholesky.append(a.cols(), fill, IfDependent::kKeep);
  return cholesky.solve(v);
}

}  // namespace

double Jackknife::compute_variance_factor(double leverage) const {
  const double denominator = std::max(1 - leverage_factor_ * leverage, kMinDenominator);
  return std::max(1 - leverage, 0.0) / (denominator * denominator);
}

Jackknife::Jackknife(const LinearFit& fit, const Vector& counts, double leverage_factor)
    : fit_(fit),
      leverage_factor_(leverage_factor),
      counts_(counts),
      adjusted_residuals_(fit.residual()),
      variance_factors_(Vector::Zero(fit.residual().size())),
      divisors_(fit.residual().size()) {
  if (counts_.size() == 0) counts_.setOnes(fit.residual().size());
  for (Index j = 0; j < fit.rank(); ++j) variance_factors_ += fit.basis()[j].cwiseAbs2();
  for (Index i = 0; i < counts_.size(); ++i) {
    const double count = std::max(counts_[i], 1.0);
    const double leverage = variance_factors_[i] / count;
    divisors_[i] = std::sqrt(count) * std::max(1 - leverage_factor * leverage, kMinDenominator);
    adjusted_residuals_[i] /= divisors_[i];
    variance_factors_[i] = compute_variance_factor(leverage);
  }
}

Jackknife::Jackknife(const LinearFit& fit, const RowGroups& units, double leverage_factor)
    : fit_(fit),
      leverage_factor_(leverage_factor),
      counts_(units.counts),
      unit_rows_(units.list_rows()),
      adjusted_residuals_(fit.residual()) {
  for (Index unit = 0; unit < counts_.size(); ++unit) {
    if (counts_[unit] > 0 && !unit_rows_[unit].empty()) adjust_unit_residuals(unit);
  }
}

// Solves in the smaller of the two dimensions, by the Woodbury identity if that is the rank.
void Jackknife::adjust_unit_residuals(Index unit) {
  const Indices& rows = unit_rows_[unit];
  const double factor = leverage_factor_ / counts_[unit];
  Eigen::MatrixXd basis(std::ssize(rows), fit_.rank());
  for (Index j = 0; j < fit_.rank(); ++j) basis.col(j) = fit_.basis()[j](rows);
  Vector residuals = adjusted_residuals_(rows);
  if (basis.rows() <= basis.cols()) {
    residuals = solve_shifted_gram(basis.transpose(), factor, residuals);
  } else {
    Vector scores(basis.cols());
    for (Index j = 0; j < scores.size(); ++j)
      scores[j] = factor * dot(&basis(0, j), residuals.data(), basis.rows());
    const Vector change = solve_shifted_gram(basis, factor, scores);
    gemv_columns(get_column_pointers(std::as_const(basis)), change.data(), 0, basis.rows(),
                 residuals.data());
  }
  adjusted_residuals_(rows) = residuals / std::sqrt(counts_[unit]);
}

// For a unit of several rows, the expectation uses its leverage in the direction of Q_g t.
Jackknife::Influence Jackknife::compute_influence(const Vector& t) const {
  const Vector u = fit_.expand(t);
  const Vector scores = fit_.compute_exact_scores(u);
  if (unit_rows_.empty()) {
    return {scores.size() > 0 ? Vector(scores.cwiseQuotient(divisors_))
                              : u.cwiseProduct(adjusted_residuals_),
            u.cwiseAbs2().cwiseProduct(variance_factors_), u.cwiseAbs2()};
  }
  const Vector zeros = Vector::Zero(counts_.size());
  Influence influence{zeros, zeros, zeros};
  for (Index unit = 0; unit < counts_.size(); ++unit) {
    for (const Index row : unit_rows_[unit]) {
      influence.change[unit] += u[row] * adjusted_residuals_[row];
      influence.information[unit] += u[row] * u[row];
    }
    if (!(influence.information[unit] > 0 && counts_[unit] > 0)) continue;
    double projected_square = 0;
    for (Index j = 0; j < fit_.rank(); ++j) {
      double product = 0;
      for (const Index row : unit_rows_[unit]) product += fit_.basis()[j][row] * u[row];
      projected_square += product * product;
    }
    const double leverage = projected_square / influence.information[unit] / counts_[unit];
    influence.expected_square[unit] =
        influence.information[unit] * compute_variance_factor(leverage);
    if (scores.size() == 0) continue;
    influence.change[unit] = Vector(scores(unit_rows_[unit])).sum() / std::sqrt(counts_[unit]) /
                             std::max(1 - leverage_factor_ * leverage, kMinDenominator);
  }
  return influence;
}

}  // namespace riata
