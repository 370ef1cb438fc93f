#pragma once

#include "bayes/evidence/linear_fit.hpp"
#include "bayes/scorer.hpp"

namespace riata {

/// One model's fit and residuals, from which its assumptions are checked.
struct ModelCheck {
  /// At the scorer's current model.
  ModelCheck(const BayesFactorContext& source_context, Scorer& scorer);

  /// The design's columns of a block.
  [[nodiscard]] Indices get_columns(Index block) const {
    return gather(context.candidates(), space.blocks[block].columns);
  }

  const BayesFactorContext& context;
  const ModelSpace& space;
  /// In increasing order.
  Indices blocks;
  /// For every standardized column.
  Vector coefficients;
  Vector predictor;
  /// In a model of very many levels, those are an offset in it and have no columns in `fit`.
  WorkingModel working_model;
  LinearFit fit;
  /// Under the model, the variance of u'y for a whitened unit vector u.
  double variance;
};

}  // namespace riata
