#include "criteria/fully_bayes.hpp"

namespace riata {

/// The fully Bayes criterion with flat hyperpriors.
double fbc_flat(const ModelStatistics& model, const CriterionContext& context) {
  return compute_fully_bayes(
      model, context, {.a = 1, .b = kInfinity, .alpha = 1, .beta = 1, .r = context.options.fbc_r});
}

}  // namespace riata
