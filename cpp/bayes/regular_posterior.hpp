#pragma once

#include <vector>

#include "bayes/model_sample.hpp"
#include "bayes/top_models.hpp"

namespace riata {

/// The posterior given that the model is regular.
struct RegularPosterior {
  /// For each variable of the space, derived ones included, with the Monte Carlo error.
  Vector inclusion;
  Vector standard_error;
  /// By the number of source variables.
  Vector dimension;
  /// The model-averaged coefficient of every standardized column.
  Vector coefficients;
  /// log Z, the sum of B w, and its Monte Carlo error.
  double log_total = 0;
  double log_total_error = 0;
  /// Sets of source variables, each summed over its levels, curves and products.
  std::vector<WeightedModel> top;
  ModelSample sample;
  /// The blocks of the most probable model that was visited.
  Indices mode;
  bool converged = true;
  /// Of each chain, after the burn-in.
  Index sweep_count = 0;
};

}  // namespace riata
