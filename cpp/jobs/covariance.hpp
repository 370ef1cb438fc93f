// The covariance matrix of maximum likelihood coefficients, on the standardized columns.
#pragma once

#include "solver/problem.hpp"
#include "solver/refit.hpp"

namespace riata {

struct Covariance {
  /// The inverse of the expected Hessian of the mean loss, for the terms of the fit.
  Eigen::MatrixXd inverse_information;
  /// The estimate, for the same terms.
  Eigen::MatrixXd matrix;
  /// Of the t and F distributions of its tests; infinite for the normal distribution.
  double degrees_of_freedom = kInfinity;
  /// The number of clusters or time blocks; 0 if the rows are independent.
  Index group_count = 0;
  /// Pearson's estimate, for weights with the mean 1.
  double dispersion = 1;
  /// The terms that some one unit alone determines, so that the jackknife cannot assess them.
  Indices single_unit_terms;
};

/// H⁻¹, from the factor of H.
Eigen::MatrixXd invert_factored(const Cholesky& factor);

/// The one-step jackknife Σ δ_g δ_g' over the problem's row groups, or else over its rows (HC3).
/// For a partial likelihood δ_g is A⁻¹s_g, for the information A and the unit's score residual s_g.
/// In a direction that one unit alone determines, the model's own variance is added. With
/// `is_classical` and no row groups, the inverse information times the dispersion, which is
/// estimated only if the family has no value for it. Cost: O(nk²).
Covariance estimate_covariance(const Problem& problem, const Refit& fit, bool is_classical);

}  // namespace riata
