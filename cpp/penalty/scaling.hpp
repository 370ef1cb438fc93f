#pragma once

#include "core/types.hpp"
#include "data/matrix.hpp"

namespace riata {

/// The column scales that every penalty uses. Each vector has one entry per coefficient.
struct PenaltyScaling {
  /// s_j: the penalty is defined on s_j b_j, where b_j is the coefficient of standardized column j.
  Vector coefficient_scales;
  /// f_j s_j, with the positive user factors f_j rescaled to mean 1. It is 0 for a coefficient that
  /// is in every model, and infinite for one that is in none.
  Vector penalty_factors;
  /// A KKT residual e of coefficient j is reported as e / (λ · kkt_scales[j]).
  Vector kkt_scales;
  /// The same for the solver's stopping test. They are smaller for the unpenalized coefficients,
  /// whose residuals are multiplied by the other columns' shifts on the raw scale.
  Vector solver_tolerance_scales;
};

/// `deviations` has the standard deviation of each standardized column in the fitted rows.
/// `user_factors` has one entry per column, or none.
PenaltyScaling compute_penalty_scaling(const Matrix& design, const Vector& deviations,
                                       Vector user_factors, bool standardize);

}  // namespace riata
