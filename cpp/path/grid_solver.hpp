#pragma once

#include "path/path_solver.hpp"
#include "solver/active_set_solver.hpp"

namespace riata {

/// Solves at PathOptions::required_lambdas alone, each from an extrapolation of the earlier
/// solutions. The cost is that of ActiveSetSolver::solve per λ, usually a few Newton steps.
class GridSolver final : public PathSolver {
 public:
  explicit GridSolver(const Problem& problem);

  /// glmnet's grid.
  Vector make_default_grid(const Progress& progress) override;

 private:
  PathTermination run(const PathOptions& options, const Progress& progress) override;

  const Problem& problem_;
  ActiveSetSolver solver_;
};

}  // namespace riata
