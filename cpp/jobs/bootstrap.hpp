#pragma once

#include "jobs/select.hpp"
#include "resample/stratified_sampler.hpp"
#include "resample/tasks.hpp"

namespace riata {

/// Runs select on one resample. For each criterion, the output has the number of nonzero
/// coefficients, followed by the index and the value of each.
TaskResult run_bootstrap_replicate(const Problem& problem, const StratifiedSampler& sampler,
                                   SelectOptions options, double seed, Index replicate,
                                   const Progress& progress);

}  // namespace riata
