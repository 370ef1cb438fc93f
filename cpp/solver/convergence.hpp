// The solvers' tolerances and termination reasons.
#pragma once

#include <cmath>

#include "core/types.hpp"

namespace riata {

/// The documented accuracy: at every λ the KKT residuals are at most this times λ.
inline constexpr double kKktTolerance = 1e-6;
/// The relative KKT tolerance where knots or scores depend on the solution.
inline constexpr double kTightTolerance = 1e-11;
/// lambda_max treats a smaller L1 fraction as this one, so that it is finite for ridge regression.
inline constexpr double kMinL1Fraction = 1e-3;
/// In the search for lambda_max, a gradient below this multiple of its roundoff error counts as 0.
inline constexpr double kZeroGradientTolerance = 1e3;

/// The roundoff error of one entry of the gradient, for the Hessian's largest diagonal entry, the
/// size of the null model's residuals, and the norm of the coefficients.
inline double estimate_gradient_roundoff(double curvature, double residual_scale, double norm) {
  return kEpsilon * (std::sqrt(curvature) * residual_scale + curvature * norm);
}

/// Why a solver stopped at one λ.
enum class SolveStatus {
  kConverged,       ///< the tolerance was met, or the residuals are within roundoff of 0
  kStalled,         ///< further steps did not reduce the objective or the residuals
  kIterationLimit,  ///< the maximum number of iterations was reached
};

}  // namespace riata
