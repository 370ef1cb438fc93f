#include "path/grid_solver.hpp"

#include <algorithm>

#include "path/extrapolation.hpp"
#include "path/model_statistics.hpp"

namespace riata {

GridSolver::GridSolver(const Problem& problem)
    : problem_(problem), solver_(problem.design, *problem.family, *problem.penalty) {}

Vector GridSolver::make_default_grid(const Progress& /*progress*/) {
  return make_log_grid(solver_.lambda_max(), get_grid_ratio(problem_.design));
}

PathTermination GridSolver::run(const PathOptions& options, const Progress& progress) {
  const Vector& lambdas = options.required_lambdas;
  Extrapolation extrapolation(solver_);
  double solved_lambda = solver_.lambda_max();
  for (Index k = 0; k < lambdas.size(); ++k) {
    const double lambda = lambdas[k];
    while (needs_continuation(solved_lambda, lambda, solver_.lambda_max())) {
      solved_lambda /= 2;
      solver_.solve(solved_lambda, kContinuationTolerance);
      progress(k, lambdas.size());
    }
    const bool is_null_model = lambda >= solver_.null_lambda();
    SolveStatus status = solver_.newton().status();
    if (!is_null_model) {
      extrapolation.warm_start(lambda);
      // Above lambda_max the coefficients are small and O(1/λ), so they need a smaller tolerance.
      const double tolerance = lambda > solver_.lambda_max()
                                   ? kTightTolerance * solver_.lambda_max() / lambda
                                   : options.tolerance.value_or(kKktTolerance / 2);
      status = solver_.solve(lambda, tolerance);
      extrapolation.record(lambda);
    }
    solved_lambda = std::min(solved_lambda, lambda);

    if (visitor().on_coefficients) {
      emit_coefficients(solver_.active().terms(),
                        is_null_model ? solver_.active().values()
                                      : solver_.newton().compute_refined_coefficients(lambda));
    }
    if (visitor().on_point) emit_point(make_path_point(problem_, solver_, lambda, status));
    progress(k + 1, lambdas.size());
  }
  return PathTermination::kMinLambda;
}

}  // namespace riata
