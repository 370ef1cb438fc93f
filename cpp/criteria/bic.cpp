#include "criteria/criterion.hpp"

namespace riata {

/// Schwarz's criterion: D/φ + k log n.
double bic(const ModelStatistics& model, const CriterionContext& context) {
  return compute_scaled_deviance(model, context) + model.size * std::log(context.informative_size);
}

}  // namespace riata
