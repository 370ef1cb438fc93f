#include "criteria/criterion.hpp"

namespace riata {

/// The empirical Bayes criterion: D/φ + 2tS − 2k log(ct) + log det A + 2γ M(k).
double cml(const ModelStatistics& model, const CriterionContext& context) {
  const double noise_scale = std::sqrt(context.dispersion);
  const double rate = context.sample_size * model.lambda / noise_scale;
  const double prior = model.size == 0 ? 0
                                       : rate * model.penalty / noise_scale -
                                             model.size * std::log(kLaplaceConstant * rate);
  return compute_scaled_deviance(model, context) + 2 * prior + model.log_determinant +
         2 * context.options.cml_gamma * log_model_count(model.size, context.candidate_count);
}

}  // namespace riata
