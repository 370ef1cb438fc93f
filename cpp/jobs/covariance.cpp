#include "jobs/covariance.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "bayes/evidence/jackknife.hpp"
#include "family/separable_family.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

Eigen::MatrixXd compute_inner_products(const std::vector<Vector>& vectors) {
  const Index size = std::ssize(vectors);
  Eigen::MatrixXd products(size, size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j <= i; ++j) products(i, j) = products(j, i) = dot(vectors[i], vectors[j]);
  }
  return products;
}

/// An orthonormal basis of the t for which Qt is 0 outside `rows`: the eigenvectors of Q_g'Q_g with
/// the eigenvalue 1. Their projector is the limit of ε((1 + ε)I − Q_g'Q_g)⁻¹.
std::vector<Vector> find_exclusive_directions(const LinearFit& fit, const Indices& rows) {
  constexpr double kShift = 1e-10;
  constexpr double kMaxPivot = 1e-3;
  double leverage = 0;
  for (Index j = 0; j < fit.rank(); ++j) {
    for (const Index row : rows) leverage += fit.basis()[j][row] * fit.basis()[j][row];
  }
  if (leverage < 1 - kShift) return {};
  Eigen::MatrixXd basis(std::ssize(rows), fit.rank());
  for (Index j = 0; j < fit.rank(); ++j) basis.col(j) = fit.basis()[j](rows);
  const bool is_wide = basis.rows() < basis.cols();
  const Eigen::MatrixXd tall = is_wide ? Eigen::MatrixXd(basis.transpose()) : basis;

  Cholesky factor(tall.cols());
  const auto fill = [&](std::span<double* const> out) {
    for (Index i = 0; i < tall.cols(); ++i) {
      for (Index j = 0; j <= i; ++j)
        out[i][j] = (i == j ? 1 + kShift : 0) - dot(&tall(0, i), &tall(0, j), tall.rows());
    }
  };
  factor.append(tall.cols(), fill, IfDependent::kKeep);
  std::vector<Vector> directions;
  for (Index i = 0; i < factor.size(); ++i) {
    if (factor.at(i, i) > kMaxPivot) continue;
    Vector direction = factor.solve_upper(Vector::Unit(factor.size(), i));
    if (is_wide) direction = Vector(tall.lazyProduct(direction));
    directions.push_back(direction.normalized());
  }
  return directions;
}

/// Adds `variance` in each direction that one unit alone determines. `duals` has each term's t.
void add_single_unit_variances(const LinearFit& fit, const Jackknife& jackknife,
                               const std::vector<Vector>& duals, double variance,
                               Covariance& covariance, const Refit& refit,
                               const CoefficientLayout& layout) {
  constexpr double kMinReportedFraction = 1e-6;
  Vector added = Vector::Zero(std::ssize(duals));
  for (Index unit = 0; unit < jackknife.counts().size(); ++unit) {
    if (jackknife.counts()[unit] != 1) continue;
    for (const Vector& direction : find_exclusive_directions(fit, jackknife.get_rows(unit))) {
      Vector change(added.size());
      for (Index i = 0; i < change.size(); ++i) change[i] = dot(duals[i], direction);
      for (Index i = 0; i < change.size(); ++i)
        covariance.matrix.col(i) += variance * change[i] * change;
      added += change.cwiseAbs2();
    }
  }
  for (Index i = 0; i < added.size(); ++i) {
    if (added[i] > kMinReportedFraction * covariance.inverse_information(i, i) &&
        !layout.is_intercept(refit.terms[i]))
      covariance.single_unit_terms.push_back(refit.terms[i]);
  }
}

/// The units of the rows of the design. For one predictor and independent rows there are none.
RowGroups make_design_units(const Problem& problem, RowGroups units) {
  const Index class_count = problem.design.stack_count();
  if (class_count == 1) return units;
  if (units.empty()) {
    units = {make_index_range(problem.weights.row_count()), false};
    if (problem.options.frequencies.size() > 0) units.counts = problem.options.frequencies;
  }
  const Indices source_units = units.indices;
  for (Index c = 1; c < class_count; ++c) append(units.indices, source_units);
  return units;
}

/// Each unit's score residual along `column` of the inverse information, divided by the square root
/// of its number of copies.
Vector compute_score_changes(const Problem& problem, const Refit& fit, const Vector& eta,
                             const Jackknife& jackknife, const Vector& column) {
  const Vector scores =
      problem.family->compute_score_residuals(eta, problem.design.multiply(fit.terms, column));
  Vector changes = Vector::Zero(jackknife.counts().size());
  for (Index unit = 0; unit < changes.size(); ++unit) {
    for (const Index row : jackknife.get_rows(unit)) changes[unit] += scores[row];
    changes[unit] /= std::sqrt(std::max(jackknife.counts()[unit], 1.0));
  }
  return changes;
}

}  // namespace

Eigen::MatrixXd invert_factored(const Cholesky& factor) {
  Eigen::MatrixXd inverse(factor.size(), factor.size());
  for (Index i = 0; i < factor.size(); ++i)
    inverse.col(i) = factor.solve(Vector::Unit(factor.size(), i));
  return inverse;
}

Covariance estimate_covariance(const Problem& problem, const Refit& fit, bool is_classical) {
  const Family& family = *problem.family;
  const bool is_partial = !family.traits().has_row_likelihood;
  const Vector eta = problem.design.multiply(fit.terms, fit.values);
  const auto whitening = std::make_shared<const Whitening>(
      family.as_separable() != nullptr
          ? WorkingWeights{family.as_separable()->compute_fisher_weights(eta)}
          : family.compute_working_weights(eta));
  const LinearFit linear(
      problem.design, fit.terms,
      {whitening, whitening->apply_to_weighted(family.compute_negative_gradient(eta))});
  // Under separation a term can lose its rank. Its variances stay 0.
  std::vector<Vector> duals(fit.terms.size(), Vector::Zero(linear.rank()));
  for (Index i = 0; i < linear.rank(); ++i) {
    duals[std::ranges::find(fit.terms, linear.terms()[i]) - fit.terms.begin()] =
        linear.compute_dual_direction(i);
  }

  const Vector& frequencies = problem.options.frequencies;
  const double row_count =
      frequencies.size() > 0 ? frequencies.sum() : to_double(problem.weights.row_count());
  const double residual_degrees = std::max(
      row_count * to_double(problem.layout.predictor_count) - to_double(linear.rank()), 1.0);
  const double pearson_variance = dot(linear.residual(), linear.residual()) / residual_degrees;
  const bool has_free_dispersion = family.traits().dispersion_range.first == 0;
  const double size = has_free_dispersion ? row_count : problem.weights.sample_size();
  const double model_variance = has_free_dispersion ? pearson_variance : 1 / size;
  Covariance covariance{
      .inverse_information = is_partial
                                 ? invert_factored(family.compute_hessian(eta)->factorize_gram(
                                       problem.design, fit.terms))
                                 : compute_inner_products(duals),
      .degrees_of_freedom = has_free_dispersion ? residual_degrees : kInfinity,
      .dispersion = is_partial ? 1 : size * pearson_variance};
  const RowGroups groups = problem.options.get_resampling_groups().make_independent_units();
  if (is_classical && groups.empty()) {
    covariance.matrix = model_variance * covariance.inverse_information;
    return covariance;
  }

  const RowGroups units = make_design_units(problem, groups);
  const Jackknife jackknife =
      units.empty() ? Jackknife(linear, frequencies, 1) : Jackknife(linear, units, 1);
  std::vector<Vector> changes(duals.size());
  for (Index i = 0; i < std::ssize(changes); ++i) {
    changes[i] = is_partial ? compute_score_changes(problem, fit, eta, jackknife,
                                                    covariance.inverse_information.col(i))
                            : jackknife.compute_influence(duals[i]).change;
  }
  covariance.matrix = compute_inner_products(changes);
  add_single_unit_variances(linear, jackknife, duals,
                            std::max(model_variance, covariance.dispersion / size), covariance, fit,
                            problem.layout);
  covariance.group_count = groups.group_count();
  if (!groups.empty()) covariance.degrees_of_freedom = to_double(groups.group_count() - 1);
  return covariance;
}

}  // namespace riata
