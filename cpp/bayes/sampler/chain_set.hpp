// Chains from dispersed starts, after the burn-in, with an account of their work. For a GLM they
// run on a Surrogate, if one is close enough, and their draws have importance weights.
#pragma once

#include <memory>
#include <vector>

#include "bayes/sampler/chain.hpp"
#include "bayes/sampler/sampler.hpp"
#include "bayes/sampler/surrogate.hpp"

namespace riata {

class ChainSet {
 public:
  struct Draw {
    Scorer& scorer;
    /// About 1 on average.
    double weight;
  };

  ChainSet(BayesFactorContext& context, const ModelSpace& space, const SamplerOptions& options,
           const Progress& progress);

  [[nodiscard]] Index size() const { return std::ssize(chains_); }
  /// Null if the chains run on the exact posterior.
  [[nodiscard]] Surrogate* surrogate() const { return surrogate_.get(); }
  [[nodiscard]] Index sweeps_per_draw() const { return sweeps_per_draw_; }
  /// Less than 1 if sweeps are so expensive that the burn-in was shortened.
  [[nodiscard]] double burn_in_fraction() const;
  [[nodiscard]] double used_budget_fraction() const;

  /// Runs sweeps_per_draw() sweeps of chain i.
  Draw draw(Index i, const SweepObserver& observer);
  Draw draw(Index i) { return draw(i, {discarded_, nullptr, 0}); }

  double completed_fraction = 0;

 private:
  void run_sweep(Index i, const SweepObserver& observer);

  BayesFactorContext& context_;
  const Progress& progress_;
  double initial_work_;
  std::unique_ptr<Surrogate> surrogate_;
  std::vector<Chain> chains_;
  Vector discarded_;
  Index sweeps_per_draw_ = 1;
  Index burn_in_sweep_count_ = 0;
  double block_visit_count_ = 0;
  double reported_fraction_ = 0;
};

}  // namespace riata
