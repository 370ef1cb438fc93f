// A least-squares approximation of a GLM's posterior over models, for importance sampling.
//
// The deviance is replaced by a quadratic whose Hessian and gradient are averages over a pilot
// sample of models, so a chain moves at the cost of least squares. A regression of the pilot's log
// ratios of exact to surrogate weight on its blocks adjusts the blocks' costs. Each draw is then
// weighted by that ratio, which takes one refit of O(nk) from the surrogate's coefficients and
// Hessian. An exact chain needs O(nk² + nkp) for every move.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>

#include "bayes/scorer.hpp"
#include "bayes/top_models.hpp"

namespace riata {

class Surrogate {
 public:
  /// Null if no approximation has log ratios of a small enough variance.
  static std::unique_ptr<Surrogate> try_create(BayesFactorContext& exact_context,
                                               const ModelSpace& exact_space, const Indices& start,
                                               double seed, const Progress& progress);
  Surrogate(BayesFactorContext& exact_context, ModelSpace exact_space);

  [[nodiscard]] BayesFactorContext& context() { return *context_; }
  [[nodiscard]] const ModelSpace& space() const { return space_; }
  /// The number of sweeps between weighted draws that minimizes the error for a given cost.
  [[nodiscard]] Index sweeps_per_draw() const { return sweeps_per_draw_; }
  /// log(exact weight / surrogate weight), less log_ratio_center(), at a scorer of context().
  double compute_log_ratio(Scorer& scorer);
  [[nodiscard]] double log_ratio_center() const { return log_ratio_center_; }
  /// Adds `weight` times the exact model's coefficients to a full coefficient vector.
  void add_coefficients(Scorer& scorer, double weight, Vector& sums);
  /// The best of `candidates` and of the refitted models, by exact weight. With `is_precise`, the
  /// weights come from fully converged refits.
  std::vector<WeightedModel> find_top_models(const std::vector<WeightedModel>& candidates,
                                             bool is_precise);

 private:
  struct ExactModel {
    Refit fit;
    /// log(B w)
    double log_weight;
    /// Computed on first use.
    Vector coefficients;
  };

  ExactModel& get_exact_model(Scorer& scorer);
  ExactModel& get_exact_model(const Indices& model);
  Vector compute_log_ratios(const std::vector<Indices>& models);
  /// Builds context_ from the mean linearization at `fits`, with the exact statistic at `start`.
  void linearize(const std::vector<Refit>& fits, const Indices& start);
  void calibrate_flips(const Indices& start);
  void calibrate_costs(const std::vector<Indices>& models);
  void add_costs(const Vector& changes);
  /// Returns the standard deviation of the last pilot sample's log ratios.
  double adapt(const Indices& start, double seed, const Progress& progress);

  BayesFactorContext& exact_context_;
  std::unique_ptr<BayesFactorContext> context_;
  /// The exact space, with `cost_changes_` added to its costs.
  ModelSpace space_;
  Vector cost_changes_;
  std::unique_ptr<Scorer> scorer_;
  boost::unordered_flat_map<std::uint64_t, ExactModel> exact_models_;
  TopModels top_;
  double log_ratio_center_ = 0;
  Index sweeps_per_draw_ = 1;
};

}  // namespace riata
