// The exact posterior, as a sum over every regular model.
#pragma once

#include "bayes/context.hpp"
#include "bayes/model_space.hpp"
#include "bayes/regular_posterior.hpp"

namespace riata {

struct EnumerationPlan {
  /// An upper bound on the number of regular models.
  double model_count;
  /// log(B w) of some probable model. Weights are computed relative to it.
  double reference_log_weight;
};

RegularPosterior enumerate_least_squares(BayesFactorContext& context, const ModelSpace& space,
                                         const EnumerationPlan& plan, const Progress& progress);
RegularPosterior enumerate_refits(BayesFactorContext& context, const ModelSpace& space,
                                  const EnumerationPlan& plan, const Progress& progress);

/// Rough times on one core.
double estimate_least_squares_seconds(const ModelSpace& space, double model_count);
double estimate_refit_seconds(const BayesFactorContext& context, const ModelSpace& space,
                              double model_count);

double bound_model_count(const ModelSpace& space);
/// The blocks with parents before children. Those that a SubsetBatch can hold come last, and
/// `batchable_count` is set to their number.
Indices order_blocks(const ModelSpace& space, Index& batchable_count);
/// An empty sample. It keeps every model of a small space.
ModelSample make_model_sample(const ModelSpace& space, double model_count);

/// Reports thousandths, since a count of models may not fit an Index.
inline void report_fraction(const Progress& progress, double fraction) {
  progress(static_cast<Index>(999 * std::min(fraction, 1.0)), 1000);
}

}  // namespace riata
