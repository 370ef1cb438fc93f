#include "solver/refit_objective.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {

RefitObjective::RefitObjective(const Problem& problem, const Indices& terms,
                               const Eigen::MatrixXd& precision, double prior_fraction,
                               const Vector& null_residuals, Cholesky& factor,
                               double deviance_tolerance)
    : problem_(problem),
      terms_(terms),
      precision_(precision),
      prior_fraction_(prior_fraction),
      null_residuals_(null_residuals),
      factor_(factor),
      deviance_tolerance_(deviance_tolerance),
      gram_precision_(prior_fraction > 0
                          ? choose_accurate_precision(problem.design, std::ssize(terms))
                          : Precision::kFloat64) {}

Vector RefitObjective::multiply_precision(const Vector& v) const {
  Vector product = Vector::Zero(v.size());
  for (Index i = 0; i < precision_.cols(); ++i)
    product[i] = dot(&precision_(0, i), v.data(), v.size());
  return product;
}

double RefitObjective::evaluate(const Vector& eta, const Vector& values) const {
  const double prior = prior_fraction_ > 0 ? dot(null_residuals_, eta) : 0;
  return problem_.family->compute_mean_deviance(eta) + dot(values, multiply_precision(values)) +
         2 * prior_fraction_ * prior;
}

double RefitObjective::set_coefficients(Vector values) {
  values_ = std::move(values);
  eta_ = problem_.design.multiply(terms_, values_);
  return evaluate(eta_, values_);
}

void RefitObjective::factorize_hessian() {
  // The minimum Hessian weight, relative to the row's weight, and the relative ridge on the
  // Hessian's diagonal. Under separation they keep the Newton step finite.
  constexpr double kMinHessianWeight = 1e-13;
  constexpr double kHessianRidge = 1e-13;
  std::unique_ptr<PredictorHessian> hessian = problem_.family->compute_hessian(eta_);
  if (const Vector* weights = hessian->diagonal_weights()) {
    hessian = std::make_unique<DiagonalHessian>(
        weights->cwiseMax(kMinHessianWeight * problem_.weights.normalized()));
  }
  const double ridge = problem_.family->traits().has_quadratic_loss ? 0 : kHessianRidge;
  const auto fill = [&](std::span<double* const> rows) {
    hessian->add_gram_rows(problem_.design, terms_, gram_precision_, rows);
    for (Index i = 0; i < std::ssize(rows); ++i) rows[i][i] *= 1 + ridge;
    for (Index i = 0; i < precision_.cols(); ++i) {
      for (Index j = 0; j <= i; ++j) rows[i][j] += precision_(j, i);
    }
  };
  factor_.truncate(0);
  factor_.append(std::ssize(terms_), fill, IfDependent::kKeep);
  ++factorization_count_;
  if (gram_precision_ == Precision::kFloat64 || factor_.has_pivots_above(kMinApproximatePivot))
    return;
  gram_precision_ = Precision::kFloat64;
  factorize_hessian();
}

double RefitObjective::solve_newton_step(const Vector& negative_gradient) {
  direction_ = factor_.solve(negative_gradient);
  const double decrease = dot(direction_, negative_gradient);
  if (problem_.limits.empty()) return decrease;
  auto [step, squared_distance] = problem_.limits.project_step(
      terms_, values_, direction_,
      [&](Index i) { return factor_.solve(Vector::Unit(values_.size(), i)); });
  direction_ = std::move(step);
  return std::max(decrease - squared_distance, 0.0);
}

// With a fixed factor the decrease falls linearly. The factor is kept if the remaining steps then
// cost less than a new one and its steps. A small fit always takes Newton steps, for their
// accuracy.
bool RefitObjective::should_keep_factor(double previous_decrease) const {
  const double max_step_count = 2.5 + to_double(std::ssize(terms_)) / 16;
  const double ratio = predicted_decrease_ / previous_decrease;
  const bool is_rough = factorization_count_ == 0 || gram_precision_ == Precision::kFloat32;
  return is_rough && ratio < 1 &&
         problem_.weights.sample_size() * predicted_decrease_ * std::pow(ratio, max_step_count) <
             deviance_tolerance_;
}

// The convergence test uses the previous factor, which saves the last factorization.
std::optional<NewtonDirection> RefitObjective::compute_direction(int iteration) {
  // A step changes no η_i by more than this plus max |η|.
  constexpr double kMaxPredictorChange = 8;
  // A step that changes no η_i by more than this always decreases f.
  constexpr double kSafePredictorChange = 1e-3;
  const bool is_quadratic = problem_.family->traits().has_quadratic_loss;

  Vector residuals = problem_.family->compute_negative_gradient(eta_);
  if (prior_fraction_ > 0) axpy(null_residuals_, -prior_fraction_, residuals);
  const Vector negative_gradient =
      problem_.design.multiply_transpose(terms_, residuals) - multiply_precision(values_);
  const double previous_decrease =
      std::exchange(predicted_decrease_, solve_newton_step(negative_gradient));
  iteration_count_ = iteration + 1;
  const bool has_converged =
      is_quadratic ? iteration == 1
                   : problem_.weights.sample_size() * predicted_decrease_ < deviance_tolerance_;
  // With the prior, no step is unbounded, so the last one's change in η is not needed.
  if (has_converged && prior_fraction_ > 0) return std::nullopt;
  if (!has_converged && iteration > 0 && !should_keep_factor(previous_decrease)) {
    factorize_hessian();
    solve_newton_step(negative_gradient);
  }
  predictor_change_ = problem_.design.multiply(terms_, direction_);
  max_predictor_change_ =
      (problem_.design_weights().array() > 0).select(predictor_change_.array().abs(), 0).maxCoeff();
  if (has_converged) return std::nullopt;
  if (is_quadratic) return NewtonDirection{.safe_step_size = 1};
  const double change_limit = kMaxPredictorChange + eta_.lpNorm<Eigen::Infinity>();
  return NewtonDirection{.initial_step_size = std::min(1.0, change_limit / max_predictor_change_),
                         .safe_step_size = kSafePredictorChange / max_predictor_change_};
}

double RefitObjective::evaluate_step(double step_size) {
  trial_eta_ = eta_;
  trial_values_ = values_;
  axpy(predictor_change_, step_size, trial_eta_);
  axpy(direction_, step_size, trial_values_);
  return evaluate(trial_eta_, trial_values_);
}

void RefitObjective::accept_step() {
  eta_.swap(trial_eta_);
  values_.swap(trial_values_);
}

}  // namespace riata
