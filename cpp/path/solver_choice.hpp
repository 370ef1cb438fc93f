// Which solver computes the path of a problem.
#pragma once

#include <memory>

#include "path/path_solver.hpp"

namespace riata {

/// For PathOptions::required_lambdas alone.
std::unique_ptr<PathSolver> make_grid_solver(const Problem& problem);

/// Whether a path of models has every knot. If not, its points are those of a grid. The answer
/// depends on the data, and not on how they are stored.
bool visits_every_knot(const Problem& problem);
std::unique_ptr<ModelPathSolver> make_model_path_solver(const Problem& problem);

}  // namespace riata
