#include "criteria/criterion.hpp"

namespace riata {

/// The extended BIC, which also penalizes the number of models: BIC + 2γ M(k).
double ebic(const ModelStatistics& model, const CriterionContext& context) {
  return bic(model, context) +
         2 * context.options.ebic_gamma *
             log_model_count(model.size / context.predictor_count,
                             context.candidate_count / context.predictor_count);
}

}  // namespace riata
