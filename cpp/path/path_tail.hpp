#pragma once

#include <vector>

#include "solver/problem.hpp"

namespace riata {

/// The path above `first_lambda`, for a smooth penalty such as ridge, which reaches the null model
/// only at λ = ∞. For any other penalty the result is empty.
///
/// In t = first_lambda / λ, b(t) is analytic on [0, 1], so polynomial interpolation at the
/// Chebyshev points t_i = (1 − cos(iπ/m)) / 2, i = 0, …, m, converges geometrically. The result has
/// the full raw coefficient vector at each t_i. It costs m solves, where m is usually about 8.
std::vector<Vector> solve_path_tail(const Problem& problem, double first_lambda,
                                    const Progress& progress);

}  // namespace riata
