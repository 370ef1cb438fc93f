#include "jobs/path_fit.hpp"

#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "data/duplicates.hpp"
#include "jobs/diagnostics.hpp"
#include "path/bridge/bridge_solver.hpp"
#include "solver/refit.hpp"

namespace riata {
namespace {

void check_lambdas(const Vector& lambdas) {
  for (Index i = 0; i < lambdas.size(); ++i) {
    check_non_negative("lambda", lambdas[i]);
    check_option(i == 0 || lambdas[i] <= lambdas[i - 1], "lambda", lambdas[i], "a decreasing list");
  }
}

/// Reports the `columns` that make their unpenalized fit exact or infinite.
void diagnose_unpenalized_fit(const Problem& problem, const Indices& columns,
                              std::vector<Diagnostic>& diagnostics) {
  constexpr double kExactFitDevianceRatio = 1e-14;
  constexpr double kMinRelativeCoefficient = 1e-6;
  // A larger fit would cost more than the path.
  constexpr Index kMaxColumnCount = 2000;
  if (std::ssize(columns) > kMaxColumnCount) return;
  Refitter refitter(problem);
  const Refit fit = refitter.fit(columns, refitter.null_fit());
  if (const auto separation = refitter.find_separation(fit))
    diagnostics.push_back(make_separation_diagnostic(*separation));
  if (!problem.family->traits().is_gaussian ||
      fit.mean_deviance > kExactFitDevianceRatio * refitter.null_fit().mean_deviance)
    return;
  Indices nonzero_columns;
  for (Index i = refitter.fixed_rank(); i < fit.values.size(); ++i) {
    if (std::abs(fit.values[i]) > kMinRelativeCoefficient * fit.values.lpNorm<Eigen::Infinity>())
      nonzero_columns.push_back(fit.terms[i]);
  }
  diagnostics.push_back(make_exact_fit_diagnostic(nonzero_columns));
}

/// Whether `point` fits almost exactly, or has so small a λ that a coefficient may be unbounded.
bool may_be_degenerate(const Problem& problem, PathSolver& solver, const PathPoint& point) {
  constexpr double kSmallDevianceRatio = 0.02;
  const double null_deviance =
      problem.weights.sample_size() *
      problem.family->compute_mean_deviance(Vector::Zero(problem.design.row_count()));
  if (point.deviance < kSmallDevianceRatio * null_deviance) return true;
  return !problem.family->traits().has_quadratic_loss &&
         point.lambda < solver.make_default_grid([](Index, Index) {}).minCoeff();
}

}  // namespace

PathFit fit_path(const Problem& problem, std::optional<double> exponent, Vector lambdas,
                 const Progress& progress) {
  if (exponent) {
    check(problem.family->traits().class_count == 0, "INVALID_OPTION",
          "The bridge penalty is defined on one coefficient for each column, and a multinomial "
          "column has one for each class. Use select, or give the option event.");
    check_has_columns(problem);
    check_sample_size(problem, 2);
  }
  check_lambdas(lambdas);
  const std::unique_ptr<PathSolver> solver = make_bridge_solver(problem, exponent.value_or(1));
  if (lambdas.size() == 0) lambdas = solver->make_default_grid(make_cancellation_check(progress));
  PathFit fit{solver->record({.required_lambdas = std::move(lambdas)}, progress)};

  fit.diagnostics = diagnose_path(problem, fit.path);
  diagnose_duplicates(problem.design, problem.layout.candidates, fit.diagnostics);

  const PathPoint& last_point = fit.path.points.back();
  // An unpenalized fit that ignores the limits says nothing about one that obeys them.
  if (!problem.limits.empty()) return fit;
  if (2 * problem.layout.candidate_count() < problem.weights.row_count()) {
    // The unpenalized fit costs more than a lasso path, so there it needs a reason.
    if (exponent || may_be_degenerate(problem, *solver, last_point))
      diagnose_unpenalized_fit(problem, problem.layout.candidates, fit.diagnostics);
  } else if (last_point.lambda == 0 && !problem.family->traits().has_quadratic_loss) {
    // So many columns usually separate the rows, which matters only without a penalty.
    diagnose_unpenalized_fit(
        problem, sorted_difference(last_point.terms, problem.layout.unpenalized), fit.diagnostics);
  }
  return fit;
}

}  // namespace riata
