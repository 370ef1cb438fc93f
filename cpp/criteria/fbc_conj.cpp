#include "criteria/fully_bayes.hpp"

namespace riata {

/// The fully Bayes criterion with conjugate hyperpriors.
double fbc_conj(const ModelStatistics& model, const CriterionContext& context) {
  const CriteriaOptions& options = context.options;
  return compute_fully_bayes(model, context,
                             {.a = options.fbc_a,
                              .b = options.fbc_b,
                              .alpha = options.fbc_alpha,
                              .beta = options.fbc_beta.value_or(context.sample_size),
                              .r = options.fbc_r});
}

}  // namespace riata
