#pragma once

#include <memory>

#include "path/path_solver.hpp"

namespace riata {

/// A solver for the bridge estimator, which minimizes L(Zb) + λ Σ w_j |b_j|^ν at each required λ,
/// where ν is `exponent`. For ν = 1 it is the grid solver, which applies the problem's own penalty.
///
/// For ν > 1 the objective is convex, and a Newton step costs O(np² + p³), or O(n²p + n³) if p > n.
/// For ν < 1 it is not, and search_supports compares local minima.
///
/// Sam (2008), Variable Selection Properties of L1 Penalized Regression in Generalized Linear
/// Models, PhD dissertation, University of Maryland, chapter 2.
std::unique_ptr<PathSolver> make_bridge_solver(const Problem& problem, double exponent);

}  // namespace riata
