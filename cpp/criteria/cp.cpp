#include "criteria/criterion.hpp"

namespace riata {

/// Mallows's Cp: D/φ − n + 2(k + m + 1).
double cp(const ModelStatistics& model, const CriterionContext& context) {
  return compute_scaled_deviance(model, context) - context.sample_size +
         2 * (model.size + context.forced_count + 1);
}

}  // namespace riata
