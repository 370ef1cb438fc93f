#include "penalty/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"

namespace riata {

PenaltyScaling compute_penalty_scaling(const Matrix& design, const Vector& deviations,
                                       Vector user_factors, bool standardize) {
  const Index size = design.column_count() + 1;
  if (user_factors.size() == 0) user_factors.setOnes(design.column_count());
  PenaltyScaling scaling{.coefficient_scales = Vector::Zero(size),
                         .penalty_factors = Vector::Constant(size, kInfinity),
                         .kkt_scales = Vector::Ones(size)};
  if (design.has_intercept()) scaling.penalty_factors[design.intercept_index()] = 0;

  Indices included;
  double factor_sum = 0;
  double penalized_count = 0;
  for (Index j = 0; j < design.column_count(); ++j) {
    check_non_negative("penaltyFactors", user_factors[j]);
    if (!((design.has_intercept() ? deviations[j] : design.scale(j)) > 0)) continue;
    included.push_back(j);
    scaling.coefficient_scales[j] = standardize ? deviations[j] : 1 / design.scale(j);
    if (user_factors[j] * scaling.coefficient_scales[j] == 0) continue;
    factor_sum += user_factors[j];
    ++penalized_count;
  }
  if (penalized_count > 0) user_factors *= penalized_count / factor_sum;

  double min_scale = 1;
  for (const Index j : included) {
    const double scale = scaling.coefficient_scales[j];
    scaling.penalty_factors[j] = user_factors[j] * scale;
    if (scale > 0)
      scaling.kkt_scales[j] = scale * (user_factors[j] > 0 ? std::min(user_factors[j], 1.0) : 1);
    min_scale =
        std::min(min_scale, scaling.kkt_scales[j] / std::max(1.0, std::abs(design.shift(j))));
  }
  scaling.solver_tolerance_scales = scaling.kkt_scales;
  for (Index j = 0; j < size; ++j) {
    if (scaling.penalty_factors[j] == 0) scaling.solver_tolerance_scales[j] = min_scale;
  }
  return scaling;
}

}  // namespace riata
