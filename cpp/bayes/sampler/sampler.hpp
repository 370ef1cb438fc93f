// Runs several Chains until the Rao–Blackwellized inclusion probabilities have converged.
#pragma once

#include <optional>
#include <vector>

#include "bayes/context.hpp"
#include "bayes/model_space.hpp"
#include "bayes/regular_posterior.hpp"

namespace riata {

struct SamplerOptions {
  double seed = 0;
  Index chains = 4;
  /// Of each chain. Without it the sampler runs until it converges or exhausts its budget.
  std::optional<Index> sweeps;
  /// The blocks at which the first chain starts. The others start at random models.
  Indices start;
  bool allows_surrogate = true;
};

RegularPosterior sample_posterior(BayesFactorContext& context, const ModelSpace& space,
                                  const SamplerOptions& options, const Progress& progress);

/// Up to `count` draws from the posterior, each a sorted list of blocks.
std::vector<Indices> draw_models(BayesFactorContext& context, const ModelSpace& space,
                                 const SamplerOptions& options, Index count,
                                 const Progress& progress);

}  // namespace riata
