#pragma once

#include <vector>

#include "core/diagnostic.hpp"
#include "solver/problem.hpp"

namespace riata {

/// The maximum likelihood fit of a prespecified model, on the raw scale.
struct ModelFit {
  /// The coefficients that add rank. The others are 0.
  Indices terms;
  Vector values;
  /// For `terms`.
  Eigen::MatrixXd covariance;
  /// Of the tests; infinite for the normal distribution.
  double degrees_of_freedom = kInfinity;
  /// Empty unless the estimate is infinite, and `values` are where the iteration stopped. A
  /// contrast c of `terms` is then unbounded if c'·divergence·c is above 0.
  Eigen::MatrixXd divergence;
  /// For each variable, that of the Wald test of all its terms; NaN if there is no such test.
  Vector p_values;
  double deviance = 0;
  double dispersion = 1;
  std::vector<Diagnostic> diagnostics;
};

/// Every column of `problem` must be forced. `groups` has each column's variable.
ModelFit fit_model(const Problem& problem, const Indices& groups, bool is_classical);

}  // namespace riata
