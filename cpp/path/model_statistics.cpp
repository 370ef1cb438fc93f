#include "path/model_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "family/separable_family.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// Σ r_i² / v_i, for the residuals r and the Fisher weights v. For a quadratic loss, and where the
/// dispersion is not estimated, it is the mean deviance.
double compute_mean_pearson(const Problem& problem, const Loss& loss, double deviance) {
  const FamilyTraits& traits = problem.family->traits();
  const SeparableFamily* family = problem.family->as_separable();
  const bool has_dispersion = traits.dispersion_range.first < traits.dispersion_range.second;
  if (!has_dispersion || traits.has_quadratic_loss || family == nullptr)
    return deviance / problem.weights.sample_size();
  const Vector eta = loss.compute_predictor();
  const Vector residuals = family->compute_negative_gradient(eta);
  const Vector fisher_weights = family->compute_fisher_weights(eta);
  double sum = family->compute_pearson_correction(eta);
  for (Index i = 0; i < eta.size(); ++i)
    sum += fisher_weights[i] > 0 ? residuals[i] * residuals[i] / fisher_weights[i] : 0;
  return sum;
}

/// `factor` is that of the information of `terms`.
double compute_log_determinant(const Problem& problem, const Cholesky& factor,
                               const Indices& terms) {
  double total = factor.log_determinant() +
                 to_double(std::ssize(terms)) * std::log(problem.weights.sample_size());
  for (const Index term : terms) {
    const double weight = problem.penalty->scaling().penalty_factors[term];
    if (weight > 0) total -= 2 * std::log(weight);
  }
  return total;
}

void add_lasso_statistics(const Problem& problem, ActiveSetSolver& solver, ModelStatistics& model) {
  const ActiveSet& active = solver.active();
  const Family& family = *problem.family;
  const double n = problem.weights.sample_size();

  std::optional<Cholesky> expected_factor;
  if (!family.traits().has_canonical_link) {
    expected_factor = family.compute_expected_hessian(solver.loss().compute_predictor())
                          ->factorize_gram(problem.design, active.terms());
  }
  const Cholesky& factor = expected_factor ? *expected_factor : active.hessian().factor();
  const double mean_pearson = compute_mean_pearson(problem, solver.loss(), model.deviance);
  const Vector score = factor.solve_lower(active.negative_gradient());
  model.refit_decrease = n * dot(score, score);
  model.refit_residual = std::max(n * mean_pearson - model.refit_decrease, 0.0);
  model.penalty = solver.penalty().compute_value(active.view(active.values()));
  model.log_determinant = compute_log_determinant(problem, factor, active.terms());
}

}  // namespace

void add_lasso_statistics(const Problem& problem, WorkingSetSolver& solver,
                          const PathOptions& options, ModelStatistics& model) {
  model.penalty = solver.compute_penalty();
  if (options.needs_refit_residual) {
    const double mean_pearson = compute_mean_pearson(problem, solver.loss(), model.deviance);
    const double n = problem.weights.sample_size();
    model.refit_decrease = n * solver.compute_newton_decrement();
    model.refit_residual = std::max(n * mean_pearson - model.refit_decrease, 0.0);
  }
  if (!options.needs_log_determinant) return;
  const Indices terms = solver.list_terms();
  const auto information =
      problem.family->compute_expected_hessian(solver.loss().compute_predictor());
  model.log_determinant =
      compute_log_determinant(problem, information->factorize_gram(problem.design, terms), terms);
}

PathPoint make_path_point(const Problem& problem, ActiveSetSolver& solver, double lambda,
                          SolveStatus status) {
  const ActiveSet& active = solver.active();
  const double mean_deviance = std::max(solver.loss().compute_mean_deviance(), 0.0);
  return {.lambda = lambda,
          .deviance = mean_deviance * problem.weights.sample_size(),
          .kkt_error = solver.compute_kkt_error(lambda),
          .status = status,
          .terms = active.terms(),
          .values = compute_raw_coefficients(problem, active.terms(), active.values())};
}

ModelStatistics compute_model_statistics(const Problem& problem, ActiveSetSolver& solver,
                                         const PathPoint& point) {
  const ActiveSet& active = solver.active();
  ModelStatistics model{
      .lambda = point.lambda,
      .size = active.hessian().compute_degrees_of_freedom() - to_double(active.unpenalized_count()),
      .deviance = point.deviance};
  if (problem.penalty->traits().is_lasso) add_lasso_statistics(problem, solver, model);
  return model;
}

}  // namespace riata
