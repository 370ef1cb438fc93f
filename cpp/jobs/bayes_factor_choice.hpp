#pragma once

#include "bayes/evidence/report.hpp"
#include "jobs/dispersion.hpp"
#include "path/path.hpp"

namespace riata {

struct BayesFactorChoice {
  /// −2 log B + 2 M(k) for each point of the path, with linear terms and independent rows. It is
  /// infinite where the point is not scored, or a bound showed it to be far from the best.
  Vector scores;
  /// The point at which the best descent started.
  Index start_index = 0;
  EvidenceReport report;
};

struct BayesFactorRequest {
  const EvidenceOptions& options;
  ProblemDimensions dimensions;
  double dispersion;
  /// If false, as in a resample, there are no diagnostics, and each derived term is replaced by its
  /// projection on its columns.
  bool is_reported;
};

/// `path` is the lasso's, or null to search from the null model alone.
BayesFactorChoice choose_by_bayes_factor(const Problem& problem, const Path* path,
                                         const BayesFactorRequest& request,
                                         const Progress& progress);

}  // namespace riata
