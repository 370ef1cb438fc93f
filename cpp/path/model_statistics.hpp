// Measurements of a solver's current point.
#pragma once

#include "path/path_solver.hpp"
#include "solver/active_set_solver.hpp"
#include "solver/working_set_solver.hpp"

namespace riata {

/// The current point as the solution at `lambda`, without slopes.
PathPoint make_path_point(const Problem& problem, ActiveSetSolver& solver, double lambda,
                          SolveStatus status);

/// Requires a Hessian that was factorized at the current point. It does not set `point_index`.
ModelStatistics compute_model_statistics(const Problem& problem, ActiveSetSolver& solver,
                                         const PathPoint& point);

/// Sets the fields of `model` that only the lasso has, as far as `options` need them.
void add_lasso_statistics(const Problem& problem, WorkingSetSolver& solver,
                          const PathOptions& options, ModelStatistics& model);

}  // namespace riata
