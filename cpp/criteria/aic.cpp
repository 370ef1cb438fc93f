#include "criteria/criterion.hpp"

namespace riata {

/// Akaike's criterion: D/φ + 2k.
double aic(const ModelStatistics& model, const CriterionContext& context) {
  return compute_scaled_deviance(model, context) + 2 * model.size;
}

}  // namespace riata
