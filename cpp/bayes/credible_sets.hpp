#pragma once

#include <vector>

#include "bayes/model_sample.hpp"

namespace riata {

struct CredibleSet {
  /// In increasing order.
  Indices variables;
  /// That at least one of them is in the model.
  double probability;
};

/// Disjoint sets of 2 to 20 variables that substitute for each other, of which at least one is in
/// the model with a probability of 0.9 or more. A set grows greedily from its most probable member,
/// by the variable that covers the most of the models without the set, provided that it is at
/// least twice as probable in those as in the others. `sample` is normalized.
std::vector<CredibleSet> find_credible_sets(const ModelSample& sample, const Vector& inclusion);

}  // namespace riata
