#include "jobs/model_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "jobs/covariance.hpp"
#include "jobs/diagnostics.hpp"
#include "numeric/distributions.hpp"
#include "path/path.hpp"

namespace riata {
namespace {

constexpr double kNoTest = std::numeric_limits<double>::quiet_NaN();

Eigen::MatrixXd unstandardize_covariance(const Matrix& design, const Indices& terms,
                                         Eigen::MatrixXd covariance) {
  for (int side = 0; side < 2; ++side) {
    for (Index j = 0; j < covariance.cols(); ++j)
      covariance.col(j) = design.unstandardize_coefficients(terms, covariance.col(j));
    covariance.transposeInPlace();
  }
  return covariance;
}

/// The information of the separated rows vanishes. So the variance of a contrast that they alone
/// determine is far above its value at the null model.
Eigen::MatrixXd compute_divergence(const Problem& problem, const Refit& fit,
                                   const Covariance& covariance) {
  constexpr double kMinVarianceRatio = 1e5;
  const Eigen::MatrixXd null_variances = invert_factored(
      problem.family->compute_expected_hessian(Vector::Zero(problem.design.row_count()))
          ->factorize_gram(problem.design, fit.terms));
  Eigen::MatrixXd divergence = covariance.inverse_information - kMinVarianceRatio * null_variances;
  for (Index i = 0; i < divergence.cols(); ++i) {
    if (!(covariance.inverse_information(i, i) > 0)) divergence(i, i) = 1 / kEpsilon;
  }
  return unstandardize_covariance(problem.design, fit.terms, std::move(divergence));
}

/// The Wald test that the coefficients at `positions` of the fit are all 0. With G row groups and
/// q coefficients, the statistic is Hotelling's T² and has the distribution F(q, G − q).
double test_coefficients(const Refit& fit, const Covariance& covariance, const Indices& positions) {
  const Index count = std::ssize(positions);
  Cholesky factor(count);
  const auto fill = [&](std::span<double* const> rows) {
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j <= i; ++j) rows[i][j] = covariance.matrix(positions[i], positions[j]);
    }
  };
  factor.append(count, fill, IfDependent::kReject);
  if (count == 0 || factor.size() < count) return kNoTest;
  const double statistic =
      factor.solve_lower(fit.values(positions)).squaredNorm() / to_double(count);
  if (covariance.group_count == 0)
    return compute_f_tail(statistic, to_double(count), covariance.degrees_of_freedom);
  const double degrees = to_double(covariance.group_count - count);
  if (degrees < 1) return kNoTest;
  return compute_f_tail(statistic * degrees / covariance.degrees_of_freedom, to_double(count),
                        degrees);
}

Vector test_variables(const Problem& problem, const Refit& fit, const Covariance& covariance,
                      const Indices& groups, const Indices& unbounded_terms) {
  std::vector<Indices> positions(groups.back() + 1);
  const auto get_group = [&](Index term) { return groups[term / problem.layout.predictor_count]; };
  for (Index i = 0; const Index term : fit.terms) {
    if (!problem.layout.is_intercept(term)) positions[get_group(term)].push_back(i);
    ++i;
  }
  for (const Index term : unbounded_terms) {
    if (!problem.layout.is_intercept(term)) positions[get_group(term)].clear();
  }
  Vector p_values(std::ssize(positions));
  for (Index v = 0; v < p_values.size(); ++v)
    p_values[v] = test_coefficients(fit, covariance, positions[v]);
  return p_values;
}

Indices omit_intercepts(const Problem& problem, Indices terms) {
  std::erase_if(terms, [&](Index term) { return problem.layout.is_intercept(term); });
  return terms;
}

}  // namespace

ModelFit fit_model(const Problem& problem, const Indices& groups, bool is_classical) {
  constexpr double kExactFitTolerance = 1e-20;
  // The covariance holds an orthogonal basis, the influences and a few square matrices.
  const Index coefficient_count = problem.layout.coefficient_count();
  check_matrix_size(std::max(problem.design.row_count(), coefficient_count), 2 * coefficient_count);
  Refitter refitter(problem);
  // A second minimization removes the error of the normal equations.
  const Refit fit = refitter.fit({}, refitter.null_fit());
  const Index rank = std::ssize(fit.terms) / problem.layout.predictor_count;
  const double size = problem.weights.sample_size();
  if (size <= to_double(rank)) {
    throw Error({"TOO_FEW_ROWS", "The data amount to " + format_number(size) +
                                     " row(s), and a model of rank " +
                                     format_number(to_double(rank)) +
                                     " needs more. Add rows, or fit fewer terms."});
  }
  const Covariance covariance = estimate_covariance(problem, fit, is_classical);
  ModelFit result{
      .terms = fit.terms,
      .values = compute_raw_coefficients(problem, fit.terms, fit.values),
      .covariance = unstandardize_covariance(problem.design, fit.terms, covariance.matrix),
      .degrees_of_freedom = covariance.degrees_of_freedom,
      .deviance = fit.mean_deviance * size,
      .dispersion = covariance.dispersion,
      .diagnostics = diagnose_columns(problem, fit.terms)};

  Indices unbounded_terms;
  if (const auto separation = refitter.find_separation(fit)) {
    result.divergence = compute_divergence(problem, fit, covariance);
    for (Index i = 0; i < result.divergence.cols(); ++i) {
      if (result.divergence(i, i) > 0) unbounded_terms.push_back(fit.terms[i]);
    }
    result.diagnostics.push_back(
        {"SEPARATION",
         "{y} is predicted without error in some or all rows by {columns}, so the maximum "
         "likelihood estimate is infinite, and those effects have no standard error. For finite "
         "estimates, merge rare levels, or use posterior with the option force.",
         separation->columns, separation->rows});
  }
  const double null_deviance =
      problem.family->compute_mean_deviance(Vector::Zero(problem.design.row_count()));
  if (problem.family->traits().is_gaussian &&
      fit.mean_deviance <= kExactFitTolerance * null_deviance)
    result.diagnostics.push_back(make_exact_fit_diagnostic(omit_intercepts(problem, fit.terms)));
  const Indices single_unit_terms =
      sorted_difference(covariance.single_unit_terms, unbounded_terms);
  if (!single_unit_terms.empty()) {
    result.diagnostics.push_back(
        {"SINGLE_UNIT",
         "The effect of {columns} rests on one row or cluster, which the jackknife cannot leave "
         "out. That part of its standard error assumes independent rows of equal dispersion.",
         single_unit_terms});
  }
  result.p_values = test_variables(problem, fit, covariance, groups, unbounded_terms);
  return result;
}

}  // namespace riata
