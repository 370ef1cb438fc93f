#include "jobs/theta.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/on_demand.hpp"
#include "numeric/special.hpp"
#include "solver/active_set_solver.hpp"
#include "solver/refit.hpp"

namespace riata {
namespace {

/// The lasso problem of the same data with this θ.
ProblemOptions make_pilot_options(const Problem& problem, double theta) {
  const ProblemOptions& source = problem.options;
  ProblemOptions options{.family = source.family,
                         .response = source.response,
                         .weights = source.weights,
                         .frequencies = source.frequencies,
                         .penalty_factors = source.penalty_factors,
                         .standardize = source.standardize,
                         .intercept = source.intercept};
  options.response.theta = theta;
  return options;
}

ThetaFit fit_theta_at(const Problem& problem, const Refit& fit) {
  return problem.family->fit_theta(problem.design.multiply(fit.terms, fit.values)).value();
}

/// Alternates between the coefficients and θ. They are orthogonal, so this converges quickly.
double maximize_jointly(const Problem& problem, const Indices& columns, double theta) {
  constexpr int kMaxIterations = 25;
  constexpr double kLogTolerance = 1e-4;
  std::optional<Refit> fit;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const Problem current(problem, make_pilot_options(problem, theta));
    Refitter refitter(current);
    fit = refitter.fit(columns, fit && refitter.is_good_start(*fit) ? *fit : refitter.null_fit());
    const double previous = std::exchange(theta, fit_theta_at(current, *fit).theta);
    if (std::abs(std::log(theta / previous)) < kLogTolerance) break;
  }
  return theta;
}

Indices choose_pilot_columns(const Problem& problem) {
  constexpr int kMaxSteps = 30;
  constexpr double kLambdaRatio = 0.85;
  constexpr double kPathTolerance = 1e-2;
  // The search ends at a score this far above the best.
  constexpr double kScoreWindow = 40;
  const double n = problem.weights.sample_size();
  ActiveSetSolver solver(problem.design, *problem.family, *problem.penalty);
  Refitter refitter(problem);
  Refit fit = refitter.null_fit();
  Indices columns;
  Indices best_columns;
  double best_score = n * fit_theta_at(problem, fit).mean_loss;
  for (int step = 1; step <= kMaxSteps && solver.lambda_max() > 0; ++step) {
    solver.solve(solver.lambda_max() * std::pow(kLambdaRatio, step), kPathTolerance);
    Indices active = sorted_difference(solver.active().terms(), problem.layout.unpenalized);
    if (active == columns) continue;
    columns = std::move(active);
    const double size = to_double(std::ssize(columns));
    if (4 * size > n) break;
    fit = refitter.fit(columns, refitter.is_good_start(fit) ? fit : refitter.null_fit());
    const double score = n * fit_theta_at(problem, fit).mean_loss + size * std::log(n) +
                         2 * log_choose(to_double(problem.layout.candidate_count()), size);
    if (score > best_score + kScoreWindow) break;
    if (score >= best_score) continue;
    best_score = score;
    best_columns = columns;
  }
  return best_columns;
}

}  // namespace

std::shared_ptr<const Problem> estimate_theta(std::shared_ptr<const Problem> problem) {
  constexpr double kMinRowsPerCandidate = 10;
  // A larger full model would cost more than the path.
  constexpr Index kMaxFullModelSize = 500;
  if (!find_family(problem->options.family).has_theta || problem->options.response.theta)
    return problem;
  require_full_module();
  const Index count = problem->layout.candidate_count();
  const bool uses_full_model =
      count <= kMaxFullModelSize &&
      kMinRowsPerCandidate * to_double(count) <= problem->weights.sample_size();
  double theta =
      maximize_jointly(*problem, uses_full_model ? problem->layout.candidates : Indices{}, 1);
  if (!uses_full_model) {
    const Problem pilot(*problem, make_pilot_options(*problem, theta));
    theta = maximize_jointly(*problem, choose_pilot_columns(pilot), theta);
  }
  ProblemOptions options = problem->options;
  options.response.theta = theta;
  return std::make_shared<const Problem>(*problem, std::move(options));
}

}  // namespace riata
