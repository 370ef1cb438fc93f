#include "path/working_set_path.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/kernels.hpp"
#include "path/model_statistics.hpp"

namespace riata {
namespace {

/// The points on either side of a knot differ by at most this fraction of λ.
constexpr double kKnotWidth = 1e-6;
/// The KKT tolerance that distinguishes them.
constexpr double kKnotTolerance = 1e-9;

}  // namespace

WorkingSetPath::WorkingSetPath(const Problem& problem, bool finds_knots)
    : problem_(problem),
      finds_knots_(finds_knots),
      solver_(problem.design, *problem.family, *problem.penalty) {}

Vector WorkingSetPath::make_default_grid(const Progress& /*progress*/) {
  return make_log_grid(solver_.lambda_max(), get_grid_ratio(problem_.design));
}

PathTermination WorkingSetPath::run(const PathOptions& options, const Progress& progress) {
  options_ = options;
  finds_knots_ = finds_knots_ && options.lists_models;
  tolerance_ = finds_knots_ ? kKnotTolerance : options.tolerance.value_or(0.95 * kKktTolerance);
  options.lists_models ? solve_models(progress) : solve_grid(progress);
  return termination_.value_or(PathTermination::kMinLambda);
}

WorkingSetPath::Solution WorkingSetPath::solve_from(double lambda, double tolerance,
                                                    const Vector& start) {
  // Above lambda_max the coefficients are small and O(1/λ), so they need a smaller tolerance.
  if (lambda > solver_.lambda_max())
    tolerance = std::min(tolerance, kTightTolerance * solver_.lambda_max() / lambda);
  status_ = solver_.solve(lambda, tolerance, start);
  solved_lambda_ = lambda;
  Solution solution{lambda, solver_.coefficients(), solver_.classify(solver_.coefficients())};
  if (finds_knots_) solution.tangent = solver_.compute_tangent();
  return solution;
}

WorkingSetPath::Solution WorkingSetPath::solve_near(const Solution& origin, double lambda) {
  return solve_from(
      lambda, tolerance_,
      solver_.extrapolate(origin.coefficients, (lambda - origin.lambda) * origin.tangent->slopes));
}

// Newton's form of the interpolating polynomial: a line, or a parabola if no knot is between.
WorkingSetPath::Solution WorkingSetPath::solve_next(double lambda, double tolerance) {
  constexpr double kMaxStepRatio = 1.5;
  Vector start = history_.empty() ? solver_.coefficients() : history_[0].coefficients;
  const auto compute_chord = [&](std::size_t i) -> Vector {
    return (history_[i].coefficients - history_[i + 1].coefficients) /
           (history_[i].lambda - history_[i + 1].lambda);
  };
  if (history_.size() >= 2 && lambda < history_[0].lambda &&
      history_[0].lambda - lambda < kMaxStepRatio * (history_[1].lambda - history_[0].lambda)) {
    Vector slopes = compute_chord(0);
    if (history_.size() == 3 && history_[0].face == history_[2].face &&
        history_[2].lambda > history_[1].lambda) {
      axpy(slopes - compute_chord(1),
           (lambda - history_[1].lambda) / (history_[0].lambda - history_[2].lambda), slopes);
    }
    start = solver_.extrapolate(start, (lambda - history_[0].lambda) * slopes);
  }
  history_.push_front(solve_from(lambda, tolerance, start));
  if (history_.size() > 3) history_.pop_back();
  return history_[0];
}

void WorkingSetPath::solve_grid(const Progress& progress) {
  const Vector& lambdas = options_.required_lambdas;
  double reached_lambda = solver_.lambda_max();
  const bool uses_batches = BatchSolver::is_suitable(problem_);
  for (Index k = 0, next_batch = 1; k < lambdas.size(); ++k) {
    if (uses_batches && k >= next_batch) {
      k = solve_batches(k, progress);
      if (k == lambdas.size()) break;
      reached_lambda = std::min(reached_lambda, lambdas[k - 1]);
      next_batch = k + BatchSolver::kLaneCount;
    }
    while (needs_continuation(reached_lambda, lambdas[k], solver_.lambda_max())) {
      solve_next(reached_lambda /= 2, kContinuationTolerance);
      progress(k, lambdas.size());
    }
    emit(solve_next(lambdas[k], tolerance_));
    reached_lambda = std::min(reached_lambda, lambdas[k]);
    progress(k + 1, lambdas.size());
  }
}

Index WorkingSetPath::solve_batches(Index first, const Progress& progress) {
  // The smallest ratio of a batch's last λ to the previous solution's.
  constexpr double kMinRatio = 0.6;
  constexpr Index kLaneCount = BatchSolver::kLaneCount;
  using Lanes = BatchSolver::Lanes;
  const Vector& lambdas = options_.required_lambdas;
  BatchSolver::Solution last;
  Index k = first;
  while (k < lambdas.size() && lambdas[k] < solver_.lambda_max()) {
    const Index count = std::min(kLaneCount, lambdas.size() - k);
    Lanes lambda = Lanes::Constant(lambdas[k + count - 1]);
    lambda.head(count) = lambdas.segment(k, count);
    if (!(lambda[kLaneCount - 1] > kMinRatio * lambdas[k - 1])) break;
    if (!batch_solver_) batch_solver_.emplace(problem_, solver_.groups(), unpenalized_count());
    if (k == first) batch_solver_->restart(history_[0].lambda, history_[0].coefficients);
    if (!batch_solver_->solve(lambda, tolerance_)) break;
    const Lanes errors = visitor().on_point ? batch_solver_->compute_kkt_errors() : Lanes::Zero();
    for (Index lane = 0; lane < count; ++lane, ++k) {
      last = batch_solver_->get_solution(lane);
      emit_coefficients(last.terms, last.values);
      if (!visitor().on_point) continue;
      emit_point(
          {.lambda = lambdas[k],
           .deviance = batch_solver_->compute_mean_deviance(lane) * problem_.weights.sample_size(),
           .kkt_error = errors[lane],
           .status = SolveStatus::kConverged,
           .terms = last.terms,
           .values = compute_raw_coefficients(problem_, last.terms, last.values)});
    }
    progress(k, lambdas.size());
  }
  if (k > first) history_ = {{lambdas[k - 1], problem_.layout.scatter(last.terms, last.values)}};
  return k;
}

void WorkingSetPath::solve_models(const Progress& progress) {
  constexpr Index kProgressTotal = 100;
  // The ratio of consecutive λ beyond the grid, while the face does not change.
  constexpr double kLongStepRatio = 0.3;
  const Index required_count = options_.required_lambdas.size();
  const Vector grid = required_count > 0 ? options_.required_lambdas : make_default_grid(progress);
  const double min_lambda = kMinLambdaRatio * solver_.lambda_max();
  double lambda = grid[0];
  for (Index k = 1;; ++k) {
    const std::optional<Solution> upper =
        history_.empty() ? std::nullopt : std::optional(history_[0]);
    const Solution lower = solve_next(lambda, tolerance_);
    if (finds_knots_ && upper) emit_knots(*upper, lower, make_cancellation_check(progress));
    if (!termination_ || k <= required_count) emit(lower);
    if (!termination_ && lambda <= min_lambda) termination_ = PathTermination::kMinLambda;
    if (termination_ && k >= required_count) break;
    progress(std::min(k, kProgressTotal - 1), kProgressTotal);
    if (k < grid.size()) {
      lambda = grid[k];
      continue;
    }
    const bool is_long_step = !finds_knots_ && upper->face == lower.face;
    lambda = std::max(lambda * (is_long_step ? kLongStepRatio : grid[1] / grid[0]), min_lambda);
  }
  progress(kProgressTotal, kProgressTotal);
}

void WorkingSetPath::emit_knots(Solution upper, const Solution& lower, const Progress& progress) {
  // Where the solution is not unique, or roundoff decides the face, any point may seem a knot.
  const Index max_knot_count = 10 + 2 * (std::ssize(sorted_difference(upper.face, lower.face)) +
                                         std::ssize(sorted_difference(lower.face, upper.face)));
  for (Index count = 0; count < max_knot_count && upper.face != lower.face; ++count) {
    Solution below = lower;
    bracket_knot(upper, below);
    if (upper.lambda < emitted_lambda_) emit(upper);
    if (below.lambda == lower.lambda || (termination_ && options_.required_lambdas.size() == 0))
      return;
    emit(below);
    upper = std::move(below);
    progress(0, 1);
  }
}

// Newton's method from the end that moved last, aimed just short of the knot, and finally just past
// it. Bisection replaces a prediction that is outside the interval.
void WorkingSetPath::bracket_knot(Solution& upper, Solution& lower) {
  constexpr int kMaxNewtonSteps = 20;
  bool is_from_upper = true;
  for (int step = 0; upper.lambda - lower.lambda > kKnotWidth * upper.lambda; ++step) {
    const double margin = kKnotWidth * lower.lambda / 3;
    const auto predict = [&](bool uses_upper) {
      return uses_upper ? std::min(upper.tangent->knot_below + margin, upper.lambda - 2.5 * margin)
                        : std::max(lower.tangent->knot_above - margin, lower.lambda + 2.5 * margin);
    };
    const auto is_inside = [&](double lambda) {
      return lambda > lower.lambda && lambda < upper.lambda;
    };
    double lambda = predict(is_from_upper);
    if (!is_inside(lambda)) lambda = predict(!is_from_upper);
    if (!is_inside(lambda) || step >= kMaxNewtonSteps) lambda = (upper.lambda + lower.lambda) / 2;
    Solution trial =
        solve_near(upper.lambda - lambda < lambda - lower.lambda ? upper : lower, lambda);
    is_from_upper = trial.face == upper.face;
    (is_from_upper ? upper : lower) = std::move(trial);
  }
}

void WorkingSetPath::emit(const Solution& solution) {
  const double lambda = solution.lambda;
  if (solved_lambda_ != lambda) {
    status_ = solver_.solve(solved_lambda_ = lambda, tolerance_, solution.coefficients);
  }
  const Indices terms = solver_.list_terms();
  const Vector values = gather(solver_.coefficients(), terms);
  emit_coefficients(terms, values);
  if (!visitor().on_point) return;
  const double mean_deviance = std::max(solver_.loss().compute_mean_deviance(), 0.0);
  PathPoint point{.lambda = lambda,
                  .deviance = mean_deviance * problem_.weights.sample_size(),
                  .kkt_error = solver_.compute_kkt_error(),
                  .status = status_,
                  .terms = terms,
                  .values = compute_raw_coefficients(problem_, terms, values)};
  if (solution.tangent && options_.interpolates) {
    point.slopes_above = point.slopes_below =
        problem_.design.unstandardize_coefficients(terms, gather(solution.tangent->slopes, terms));
  }
  if (options_.lists_models && !termination_) emit_model(point);
  // An event has the λ of the adjacent point at which its term is 0.
  if (options_.lists_models && point_count() > 0)
    emit_events(emitted_terms_, terms, lambda, emitted_lambda_);
  emit_point(std::move(point));
  emitted_terms_ = terms;
  emitted_lambda_ = lambda;
}

void WorkingSetPath::emit_model(const PathPoint& point) {
  if (point_count() == 0) null_deviance_ = point.deviance;
  const double size = solver_.compute_degrees_of_freedom() - to_double(solver_.unpenalized_count());
  // Roundoff must not put the full model beyond the limit.
  if (size > to_double(options_.size_limit) + 1e-6 && point_count() > 0) {
    termination_ = PathTermination::kSizeLimit;
    return;
  }
  if (!solver_.loss().is_quadratic() && point.deviance < kPerfectFitDevianceRatio * null_deviance_)
    termination_ = PathTermination::kPerfectFit;
  ModelStatistics model{.point_index = point_count(),
                        .lambda = point.lambda,
                        .size = std::clamp(size, 0.0, to_double(options_.size_limit)),
                        .deviance = point.deviance};
  if (problem_.penalty->traits().is_lasso) add_lasso_statistics(problem_, solver_, options_, model);
  if (visitor().on_model) visitor().on_model(model);
}

}  // namespace riata
