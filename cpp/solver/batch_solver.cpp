#include "solver/batch_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "family/separable_family.hpp"
#include "solver/convergence.hpp"

namespace riata {

bool BatchSolver::is_suitable(const Problem& problem) {
  const PenaltyTraits& penalty = problem.penalty->traits();
  return !penalty.has_groups && !penalty.has_limits && penalty.l1_fraction > 0 &&
         problem.family->as_separable() != nullptr &&
         is_mostly_sparse(problem.design, problem.layout.candidates);
}

BatchSolver::BatchSolver(const Problem& problem, const PenaltyGroups& groups,
                         Index unpenalized_count)
    : problem_(problem),
      groups_(groups),
      unpenalized_count_(unpenalized_count),
      descent_(problem.design, groups),
      terms_(descent_.terms()),
      residuals_(problem.design.row_count()) {
  for (Index i = 0; Term& term : terms_)
    term.tolerance_scale = problem.penalty->scaling().solver_tolerance_scales[groups.terms[i++]];
  predictors_.fill(Vector::Zero(problem.design.row_count()));
  residual_scale_ = std::sqrt(compute_mean_deviance(0));
  update_row_weights();
}

void BatchSolver::restart(double lambda, const Vector& coefficients) {
  lambda_.setConstant(lambda);
  for (Index i = 0; Term& term : terms_) term.value.setConstant(coefficients[groups_.terms[i++]]);
  candidates_ = make_index_range(std::ssize(terms_));
  evaluate();
}

// Along the chord of the last two lanes. Either a coefficient stops at 0 and the gradient is
// computed, or the gradient follows its own chord, which is exact for a quadratic loss.
void BatchSolver::extrapolate(const Lanes& lambda, bool truncates) {
  constexpr Index kLast = kLaneCount - 1;
  const double last_step = lambda_[kLast] - lambda_[kLast - 1];
  const Lanes ratios = (lambda - lambda_[kLast]) * (last_step < 0 ? 1 / last_step : 0);
  const auto extend = [&](Lanes& lanes) {
    lanes = lanes[kLast] + (lanes[kLast] - lanes[kLast - 1]) * ratios;
  };
  const double strong_level = 2 * lambda[kLast] - lambda_[kLast];
  candidates_.clear();
  others_.clear();
  for (Index i = 0; Term& term : terms_) {
    const double last = term.value[kLast];
    const double l1_weight = groups_.l1_weights[i];
    const bool is_strong = std::abs(term.negative_gradient[kLast]) >= strong_level * l1_weight;
    const bool is_candidate = is_strong || last != 0 || term.value[kLast - 1] != 0;
    (is_candidate ? candidates_ : others_).push_back(i++);
    extend(term.value);
    extend(term.negative_gradient);
    if (!truncates || !is_candidate || l1_weight == 0) continue;
    term.value = (term.value * last > 0).select(term.value, 0);
  }
  lambda_ = lambda;
  if (truncates) evaluate();
}

void BatchSolver::evaluate() {
  Lanes* const rows = residuals_.data();
  std::ranges::fill(residuals_, Lanes::Zero());
  Lanes offset = Lanes::Zero();
  Lanes squared_norm = Lanes::Zero();
  for (const Index i : candidates_) {
    const Lanes b = terms_[i].value;
    if (b.abs().maxCoeff() == 0) continue;
    offset += terms_[i].column.offset * b;
    squared_norm += b.square();
    terms_[i].column.visit([rows, b](Index row, double value) { rows[row] += value * b; });
  }
  const Index row_count = std::ssize(residuals_);
  std::array<Vector, kLaneCount> residuals;
  for (Index row = 0; row < row_count; ++row) {
    for (Index lane = 0; lane < kLaneCount; ++lane)
      predictors_[lane][row] = rows[row][lane] + offset[lane];
  }
  for (Index lane = 0; lane < kLaneCount; ++lane) {
    residuals[lane] = problem_.family->compute_negative_gradient(predictors_[lane]);
    residual_sum_[lane] = residuals[lane].sum();
    roundoff_[lane] = estimate_gradient_roundoff(max_total_weight_, residual_scale_,
                                                 std::sqrt(squared_norm[lane]));
  }
  for (Index row = 0; row < row_count; ++row) {
    for (Index lane = 0; lane < kLaneCount; ++lane) rows[row][lane] = residuals[lane][row];
  }
  update_gradients(candidates_);
}

void BatchSolver::update_gradients(const Indices& indices) {
  const Lanes* const rows = residuals_.data();
  for (const Index i : indices) {
    Term& term = terms_[i];
    SparseColumn column = term.column;
    const double multiplier = std::exchange(column.multiplier, 1);
    Lanes sum = Lanes::Zero();
    column.visit([&](Index row, double value) { sum += value * rows[row]; });
    term.negative_gradient = multiplier * sum + column.offset * residual_sum_;
  }
}

void BatchSolver::update_row_weights() {
  std::vector<Lanes> weights(residuals_.size());
  max_total_weight_ = 0;
  for (Index lane = 0; lane < kLaneCount; ++lane) {
    const Vector values =
        problem_.family->as_separable()->compute_hessian_weights(predictors_[lane]);
    for (Index row = 0; row < values.size(); ++row) weights[row][lane] = values[row];
    max_total_weight_ = std::max(max_total_weight_, values.sum());
  }
  descent_.set_row_weights(std::move(weights));
}

// The distance from the gradient to the subdifferential, an interval.
BatchSolver::Lanes BatchSolver::compute_kkt_residuals(Index i) const {
  const Term& term = terms_[i];
  const Lanes threshold = groups_.l1_weights[i] * lambda_;
  const Lanes gradient = term.negative_gradient - groups_.l2_weights[i] * lambda_ * term.value;
  const Lanes lower = (term.value > 0).select(threshold, -threshold);
  const Lanes upper = (term.value < 0).select(-threshold, threshold);
  return (lower - gradient).max(gradient - upper).max(0);
}

BatchSolver::Lanes BatchSolver::compute_error(double tolerance) const {
  const Lanes tolerances = tolerance * lambda_;
  Lanes error = Lanes::Zero();
  for (const Index i : candidates_) {
    const Term& term = terms_[i];
    error =
        error.max(compute_kkt_residuals(i) / (term.tolerance_scale * tolerances).max(roundoff_));
  }
  // A maximum may drop NaN.
  return error + 0 * residual_sum_;
}

bool BatchSolver::is_relevant(Index i, const Lanes& level) const {
  const Lanes excess = terms_[i].negative_gradient.abs() - groups_.l1_weights[i] * level;
  return excess.max(terms_[i].value.abs()).maxCoeff() > 0;
}

bool BatchSolver::add_violators() {
  constexpr double kMargin = 0.97;
  update_gradients(others_);
  const Lanes lambda = lambda_;
  if (std::ranges::none_of(others_, [&](Index i) { return is_relevant(i, lambda); })) return false;
  const Lanes level = kMargin * lambda_;
  const auto added =
      std::ranges::stable_partition(others_, [&](Index i) { return !is_relevant(i, level); });
  candidates_.insert(candidates_.end(), added.begin(), added.end());
  others_.erase(added.begin(), added.end());
  return true;
}

Indices BatchSolver::select_terms(double fraction) const {
  const Lanes level = fraction * lambda_;
  Indices selected;
  selected.reserve(candidates_.size());
  for (const Index i : candidates_) {
    if (is_relevant(i, level)) selected.push_back(i);
  }
  return selected;
}

bool BatchSolver::solve(const Lanes& lambda, double tolerance) {
  constexpr int kMaxIterations = 14;
  constexpr int kMaxShortSweepCount = 25;
  // A step is solved until its error is this fraction of the current one, or its square.
  constexpr double kMaxForcingTerm = 0.005;
  // Single precision gains no more in one step.
  constexpr double kMinForcingTerm = 1e-5;
  constexpr double kMaxStaleHessianError = 300;
  const bool is_quadratic = problem_.family->traits().has_quadratic_loss;
  // Where steps take many sweeps, a first rough one finds the entering terms.
  const bool starts_roughly = !is_quadratic || std::exchange(sweep_count_, 0) > kMaxShortSweepCount;
  extrapolate(lambda, starts_roughly);
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    Lanes error = compute_error(tolerance);
    if (!error.allFinite()) return false;
    if (error.maxCoeff() <= 1 && iteration > 0) {
      if (!add_violators()) return true;
      error = compute_error(tolerance);
    }
    if (!is_quadratic && (iteration == 0 || error.maxCoeff() > kMaxStaleHessianError))
      update_row_weights();
    const Lanes forcing_term =
        is_quadratic && (iteration > 0 || !starts_roughly)
            ? Lanes::Constant(kMinForcingTerm)
            : Lanes((error * tolerance).max(kMinForcingTerm).min(kMaxForcingTerm));
    sweep_count_ += descent_.minimize(select_terms(iteration == 0 ? 0.92 : 0.97), lambda,
                                      tolerance * lambda * (forcing_term * error).max(0.75));
    evaluate();
  }
  return false;
}

BatchSolver::Solution BatchSolver::get_solution(Index lane) const {
  Solution solution{.terms = Indices(candidates_.size()),
                    .values = Vector(std::ssize(candidates_))};
  Index count = 0;
  for (const Index i : candidates_) {
    solution.terms[count] = groups_.terms[i];
    solution.values[count] = terms_[i].value[lane];
    count +=
        static_cast<int>(i < unpenalized_count_) | static_cast<int>(terms_[i].value[lane] != 0);
  }
  solution.terms.resize(count);
  resize(solution.values, count);
  return solution;
}

double BatchSolver::compute_mean_deviance(Index lane) const {
  return std::max(problem_.family->compute_mean_deviance(predictors_[lane]), 0.0);
}

BatchSolver::Lanes BatchSolver::compute_kkt_errors() const {
  const Vector& scales = problem_.penalty->scaling().kkt_scales;
  Lanes error = Lanes::Zero();
  for (const Index i : candidates_)
    error = error.max(compute_kkt_residuals(i) * (1 / scales[groups_.terms[i]]));
  return (error + roundoff_) / lambda_;
}

}  // namespace riata
