#include "solver/refit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "family/separable_family.hpp"
#include "numeric/kernels.hpp"
#include "solver/refit_objective.hpp"

namespace riata {
namespace {

/// The coefficients of `source` for `terms`, with 0 for those that it lacks.
Vector gather_values(const Refit& source, const Indices& terms) {
  Vector values = Vector::Zero(std::ssize(terms));
  for (Index i = 0; i < values.size(); ++i) {
    const auto found = std::ranges::find(source.terms, terms[i]);
    if (found != source.terms.end()) values[i] = source.values[found - source.terms.begin()];
  }
  return values;
}

/// With a smaller relative pivot, the columns may be dependent.
constexpr double kMinIndependentPivot = 1e-7;

}  // namespace

Refitter::Refitter(const Problem& problem, RefitPrior prior) : problem_(problem) {
  Refit start{problem.layout.unpenalized};
  start.terms = select_independent_terms(std::move(start.terms));
  start.values.setZero(std::ssize(start.terms));
  start.mean_deviance = kInfinity;
  null_ = start;
  null_ = minimize(start, {});
  null_.mean_deviance = std::max(null_.mean_deviance, 0.0);
  const Vector eta = problem.design.multiply(null_.terms, null_.values);
  null_information_ = problem.family->compute_expected_hessian(eta);
  if (prior == RefitPrior::kNone || !problem.family->traits().can_separate) return;

  const Vector null_weights = null_information_->diagonal_weights() != nullptr
                                  ? *null_information_->diagonal_weights()
                                  : problem.family->compute_working_weights(eta).weights;
  const double n = problem.count_informative_observations();
  prior_sample_size_ = n * std::max(1.0, null_weights.sum());
  null_residuals_ = problem.family->compute_negative_gradient(eta);
  if (null_.unbounded_step.size() == 0 || problem.family->as_separable() == nullptr) return;
  // Where the forced terms separate the rows, μ₀ is kept 1/(2n) from its limit.
  for (Index i = 0; i < eta.size(); ++i) {
    const double min_residual = problem.weights.normalized()[i] / (2 * n);
    if (std::max(null_weights[i], std::abs(null_residuals_[i])) < min_residual)
      null_residuals_[i] = std::copysign(min_residual, null_residuals_[i]);
  }
}

// The rank is that of the design, since extreme Hessian weights could hide some. Only a partial
// likelihood has a lower rank, which its Hessian at η = 0 shows.
Indices Refitter::select_independent_terms(Indices terms) const {
  const Matrix& design = problem_.design;
  design.factorize_gram(terms, problem_.design_weights(), IfDependent::kReject);
  if (problem_.family->traits().has_row_likelihood) return terms;
  const auto hessian = problem_.family->compute_hessian(Vector::Zero(design.row_count()));
  const auto fill = [&](std::span<double* const> rows) {
    hessian->add_gram_rows(design, terms, Precision::kFloat64, rows);
  };
  return gather(terms,
                Cholesky(std::ssize(terms)).append(std::ssize(terms), fill, IfDependent::kReject));
}

double Refitter::compute_prior_fraction(Index rank) const {
  return has_prior() ? to_double(rank + 1) / (2 * prior_sample_size_ + to_double(rank + 1)) : 0;
}

double Refitter::compute_null_objective(double prior_fraction) {
  if (null_.unbounded_step.size() == 0) return null_.mean_deviance;
  const auto [entry, is_new] = null_objectives_.try_emplace(prior_fraction, 0);
  if (is_new) {
    const Cholesky factor = factor_;
    entry->second =
        minimize({null_.terms, Vector::Zero(fixed_rank()), 0, prior_fraction}, {}).mean_deviance;
    factor_ = factor;
  }
  return entry->second;
}

Vector Refitter::compute_residuals(const Refit& fit, const Vector& eta) const {
  Vector residuals = problem_.family->compute_negative_gradient(eta);
  if (fit.prior_fraction > 0) axpy(get_prior_residuals(fit), -fit.prior_fraction, residuals);
  return residuals;
}

double Refitter::approximate_prior_change(const Refit& fit, Index rank) const {
  const double remaining = 1 - fit.prior_fraction;
  const double decrease = null_.mean_deviance - fit.mean_deviance;
  return (compute_prior_fraction(rank) - fit.prior_fraction) *
         (fit.prior_derivative / remaining - 2 * decrease) / remaining;
}

Refit Refitter::limit_extreme_rows(Refit fit) {
  constexpr double kMaxPredictor = 30;
  if (predictor_.lpNorm<Eigen::Infinity>() <= kMaxPredictor) return fit;
  // The classes of a row are scaled alike, so that their residuals still sum to 0.
  const Index row_count = problem_.weights.row_count();
  Vector factors = Vector::Ones(row_count);
  for (Index i = 0; i < predictor_.size(); ++i)
    factors[i % row_count] =
        std::min(factors[i % row_count], kMaxPredictor / std::abs(predictor_[i]));
  fit.prior_residuals = std::make_shared<const Vector>(
      null_residuals_.cwiseProduct(tile(factors, problem_.design.stack_count())));
  return minimize(std::move(fit), {});
}

Refit Refitter::rescale_objective(Refit fit) {
  const double decrease = compute_null_objective(fit.prior_fraction) - fit.mean_deviance;
  fit.mean_deviance =
      std::max(null_.mean_deviance - decrease / std::pow(1 - fit.prior_fraction, 2), 0.0);
  return fit;
}

Refit Refitter::fit(const Indices& columns, const Refit& start, std::optional<Index> prior_rank) {
  Refit fit{null_.terms};
  append(fit.terms, columns);
  fit.values = gather_values(start, fit.terms);
  fit.prior_fraction = compute_prior_fraction(prior_rank.value_or(std::ssize(columns)));
  fit = minimize(std::move(fit), {});
  if (const Index rank = std::ssize(fit.terms) - fixed_rank(); has_prior()) {
    if (!prior_rank && rank < std::ssize(columns)) {
      fit.prior_fraction = compute_prior_fraction(rank);
      fit = minimize(std::move(fit), {});
    }
    return rescale_objective(limit_extreme_rows(std::move(fit)));
  }
  fit.mean_deviance = std::max(fit.mean_deviance, 0.0);
  return fit;
}

Refit Refitter::fit_from_approximation(Refit start, Cholesky approximate_factor,
                                       double deviance_tolerance) {
  start.prior_fraction = compute_prior_fraction(std::ssize(start.terms) - fixed_rank());
  factor_ = std::move(approximate_factor);
  return rescale_objective(limit_extreme_rows(minimize(std::move(start), {}, deviance_tolerance)));
}

// One extreme cell also lets a negligible step move its row's η. The maximum is infinite only if
// the rows that are not fitted exactly leave the coefficients undetermined. For a family that is
// not separable, the test is that further steps are unbounded too.
std::optional<Separation> Refitter::find_separation(const Refit& start) {
  // A row that adds less than this to the information in η is fitted exactly.
  constexpr double kMinRowInformation = 1e-3;
  // A term is separating if its part of the unbounded step is above this fraction of the largest.
  constexpr double kMinStepFraction = 0.01;
  constexpr int kConfirmationCount = 3;
  if (!problem_.family->traits().can_separate) return std::nullopt;
  const SeparableFamily* family = problem_.family->as_separable();
  Refit fit = minimize({start.terms, start.values}, {});
  for (int i = 0; family == nullptr && i < kConfirmationCount && fit.unbounded_step.size() > 0; ++i)
    fit = minimize({fit.terms, fit.values + fit.unbounded_step}, {});
  const Vector& step = fit.unbounded_step;
  if (step.size() == 0) return std::nullopt;
  Separation separation;
  for (Index i = 0; i < step.size(); ++i) {
    if (!problem_.layout.is_intercept(fit.terms[i]) &&
        std::abs(step[i]) > kMinStepFraction * step.lpNorm<Eigen::Infinity>())
      separation.columns.push_back(fit.terms[i]);
  }
  if (family == nullptr) return separation;

  const Matrix& design = problem_.design;
  const Vector information = family->compute_fisher_weights(design.multiply(fit.terms, fit.values));
  const Vector change = design.multiply(fit.terms, step);
  Vector informative_weights = problem_.weights.normalized();
  for (Index i = 0; i < information.size(); ++i) {
    if (information[i] * problem_.weights.sample_size() >= kMinRowInformation) continue;
    if (informative_weights[i] > 0 && std::abs(change[i]) > kUnboundedPredictorChange)
      separation.rows.push_back(i);
    informative_weights[i] = 0;
  }
  Indices identified = fit.terms;
  design.factorize_gram(identified, informative_weights, IfDependent::kReject);
  if (identified.size() == fit.terms.size()) return std::nullopt;
  return separation;
}

Refit Refitter::minimize(Refit fit, const Eigen::MatrixXd& precision,
                         std::optional<double> chord_tolerance) {
  const bool is_approximate = chord_tolerance.has_value();
  constexpr int kMaxIterations = 100;
  const double size = to_double(std::ssize(fit.terms));
  const double factorization_work =
      to_double(problem_.design.row_count()) * (size * (size + 12) / 2 + 60) + 2e4;
  RefitObjective objective(problem_, fit.terms, precision, fit.prior_fraction,
                           get_prior_residuals(fit), factor_,
                           chord_tolerance.value_or(kRefitTolerance));
  double value = objective.set_coefficients(fit.values);
  if (!(value <= null_.mean_deviance))
    value = objective.set_coefficients(gather_values(null_, fit.terms));
  fit.values = objective.values();
  if (!is_approximate) objective.factorize_hessian();

  // A small pivot may be due to the Hessian weights alone, so the rank is computed without them.
  if (!is_approximate && !factor_.has_pivots_above(kMinIndependentPivot)) {
    const Indices independent = select_independent_terms(fit.terms);
    if (independent.size() < fit.terms.size()) {
      work += factorization_work;
      return minimize({independent, gather_values(fit, independent), 0, fit.prior_fraction}, {});
    }
  }

  const NewtonSummary summary =
      minimize_damped_newton(objective, value, {.max_iterations = kMaxIterations});
  work += factorization_work * to_double(objective.factorization_count());
  if (is_approximate)
    work += (to_double(problem_.design.row_count()) * (3 * size + 60) + 1e4) *
            to_double(objective.iteration_count());
  fit.values = objective.values();
  fit.mean_deviance = summary.value;
  fit.unbounded_step = {};
  if (summary.status == SolveStatus::kConverged) {
    fit.mean_deviance -= objective.predicted_decrease();
    if (problem_.family->traits().can_separate && fit.prior_fraction == 0 &&
        objective.max_predictor_change() > kUnboundedPredictorChange) {
      fit.unbounded_step = objective.direction();
    } else {
      fit.values += objective.direction();
    }
  }
  predictor_ = objective.predictor();
  if (fit.prior_fraction > 0) fit.prior_derivative = 2 * dot(get_prior_residuals(fit), predictor_);
  return fit;
}

// The prior's precision is the null information of the slopes given the fixed columns, over g.
Refit Refitter::compute_mode(const Refit& fit, double shrinkage) {
  Refit start{fit.terms,
              shrinkage * fit.values + (1 - shrinkage) * gather_values(null_, fit.terms)};
  if (fit.unbounded_step.size() > 0) start.values = gather_values(null_, fit.terms);
  const Index size = std::ssize(fit.terms);
  const Cholesky information = null_information_->factorize_gram(problem_.design, start.terms);
  const double inverse_g = std::max(1 - shrinkage, kEpsilon) / std::max(shrinkage, kEpsilon);
  Eigen::MatrixXd precision = Eigen::MatrixXd::Zero(size, size);
  for (Index i = fixed_rank(); i < size; ++i) {
    for (Index j = fixed_rank(); j <= i; ++j) {
      double sum = 0;
      for (Index l = fixed_rank(); l <= j; ++l) sum += information.at(i, l) * information.at(j, l);
      precision(i, j) = precision(j, i) = sum * inverse_g;
    }
  }
  return minimize(std::move(start), precision);
}

}  // namespace riata
