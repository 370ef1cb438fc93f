#pragma once

#include "path/bridge/local_solver.hpp"

namespace riata {

/// Minimizes over supports for ν < 1, where each support may contain a local minimum. It enumerates
/// all 2^p supports for p ≤ 10 candidates, or p ≤ 7 if the loss is not quadratic. Otherwise it is a
/// local search from `start`, which adds, removes and swaps terms while the objective decreases.
BridgeFit search_supports(const Problem& problem, LocalSolver& solver, const BridgeFit& start,
                          double lambda, const Progress& progress);

}  // namespace riata
