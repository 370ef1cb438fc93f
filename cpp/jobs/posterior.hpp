#pragma once

#include <vector>

#include "bayes/credible_sets.hpp"
#include "bayes/evidence/report.hpp"
#include "jobs/posterior_problem.hpp"

namespace riata {

/// A variable is identified by its index in `variables`. If `report` has outlier rows, no other
/// field is set.
struct Posterior {
  /// The groups that were candidates.
  Indices variables;
  bool is_exact = true;
  double dispersion = 1;
  /// Of the source variables alone.
  RegularPosterior regular;
  /// The averaged coefficients, and the diagnostics.
  EvidenceReport report;
  /// The regular inclusion probability of each of report.derived_terms.
  Vector derived_inclusion;
  /// The cost of each block, for IntervalRequest.
  Vector costs;
  /// P^S, and its Monte Carlo error.
  double singular_probability = 0;
  double singular_error = 0;
  /// log C: the mean Bayes factor of the regular models, under the prior.
  double log_mean_factor = 0;
  /// The logarithm of the sum of B w over all models.
  double log_evidence = 0;
  /// These three include the singular models.
  Vector inclusion;
  Vector dimension;
  WeightedModel best;
  /// log B for each of regular.top.
  Vector log_factors;
  std::vector<CredibleSet> credible_sets;
};

/// Inclusion probabilities, the most probable models and averaged coefficients.
Posterior compute_posterior(const Problem& problem, const PosteriorOptions& options,
                            const Progress& progress);

}  // namespace riata
