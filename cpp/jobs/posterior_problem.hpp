#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bayes/evidence/analysis.hpp"
#include "bayes/priors/model_prior.hpp"
#include "bayes/sampler/sampler.hpp"

namespace riata {

struct PosteriorOptions {
  EvidenceOptions evidence;
  std::string prior = "robust";
  std::string model_prior = "scott-berger";
  BetaShape beta;
  /// "auto", "exact" or "gibbs"
  std::string method = "auto";
  SamplerOptions sampler;
  /// Estimated, if not given.
  std::optional<double> dispersion;
};

/// A problem and the options of a posterior, validated and analyzed. The space of `analysis` has
/// the posterior's model prior.
struct PosteriorProblem {
  PosteriorProblem(const Problem& problem, const PosteriorOptions& options,
                   const Progress& progress);

  /// The caller's options, with the first chain started at the best model that the search found.
  [[nodiscard]] SamplerOptions get_sampler_options(const PosteriorOptions& options) const;

  Progress cancellation_check;
  EvidenceAnalysis analysis;
  /// Whether the singular models have a Bayes factor, rather than a prior of 0.
  bool has_singular_factor;
  std::vector<Diagnostic> diagnostics;
};

}  // namespace riata
