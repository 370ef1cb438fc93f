// The singular models: those with more than column_limit columns. They share one Bayes factor, so
// their prior is summed by dynamic programming over the variables and never enumerated. This
// follows Berger, García-Donato, Martínez-Beneito and Peña, "Bayesian variable selection in high
// dimensional problems without assumptions on prior model probabilities". Curves and products are
// not counted. Cost: O(column_limit²) for each variable of several columns, times the number of
// distinct widths.
#pragma once

#include "bayes/model_space.hpp"
#include "bayes/top_models.hpp"

namespace riata {

struct SingularBlock {
  /// log W and log(1 − W), for its prior probability W.
  double log_mass = -kInfinity;
  double log_regular_mass = 0;
  /// Given that the model is singular: by source variable, and by their number.
  Vector inclusion;
  Vector dimension;
  /// Its set of variables of the largest prior, which is also its log_weight.
  WeightedModel max_prior_model{{}, -kInfinity};
};

/// `inclusion` is 0 unless `needs_inclusion`.
SingularBlock count_singular_block(const ModelSpace& space, bool needs_inclusion);

}  // namespace riata
