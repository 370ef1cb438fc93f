// The lasso path proposes sets of columns, Bayes factors score their refits, and a descent from
// each promising local minimum along the path finishes the search.
#pragma once

#include <optional>
#include <vector>

#include "bayes/search/stepwise.hpp"

namespace riata {

struct PathProposal {
  /// The design's columns with nonzero coefficients.
  Indices columns;
  /// That of their least-squares refit, for a gaussian response, if the path has it.
  std::optional<double> mean_deviance;
  /// For any other response, a generous estimate of the least that the refit could have.
  double min_mean_deviance = 0;
};

struct PathSearchResult {
  ScoredModel best;
  /// For each proposal; infinite if a bound showed that it is far from the best.
  Vector scores;
  /// The proposal at which the best descent started.
  Index start = 0;
};

/// The first proposal is the null model.
PathSearchResult search_from_path(BayesFactorContext& context, const ModelSpace& space,
                                  StepwiseSearch& search,
                                  const std::vector<PathProposal>& proposals,
                                  const Progress& progress);

}  // namespace riata
