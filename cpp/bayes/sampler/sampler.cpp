#include "bayes/sampler/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "bayes/sampler/batches.hpp"
#include "bayes/sampler/chain_set.hpp"
#include "numeric/special.hpp"

namespace riata {
namespace {

constexpr Index kInitialBatchLength = 32;
constexpr Index kMaxSweeps = 131072;
constexpr double kTargetStandardError = 0.005;
constexpr double kTargetRHat = 1.01;

/// Each chain has eight batches. To continue, pairs are merged and the second half is run again.
class Sampler {
 public:
  Sampler(BayesFactorContext& context, const ModelSpace& space, const SamplerOptions& options,
          const Progress& progress)
      : context_(context),
        space_(space),
        options_(options),
        chains_(context, space, options, progress),
        empty_batch_(space.block_count(), chains_.surrogate() ? space.variable_count() : 0),
        batches_(chains_.size() * kBatchesPerChain, empty_batch_),
        estimator_(std::max<Index>(chains_.size(), 2)),
        result_{.dimension = Vector::Zero(space.source_variable_count + 1),
                .coefficients = Vector::Zero(context.problem.layout.coefficient_count())},
        reference_log_weight_(chains_.draw(0).scorer.compute_log_weight()) {}

  /// Empty if the importance weights are too uneven.
  std::optional<RegularPosterior> run() {
    const Index initial_length =
        kInitialBatchLength / std::min<Index>(chains_.sweeps_per_draw(), 2);
    Index batch_length =
        options_.sweeps
            ? (*options_.sweeps + kBatchesPerChain - 1) / kBatchesPerChain
            : std::max<Index>(
                  static_cast<Index>(to_double(initial_length) * chains_.burn_in_fraction()), 1);
    expected_sweeps_ = to_double(kBatchesPerChain * batch_length * chains_.sweeps_per_draw()) *
                       (options_.sweeps ? 1 : 4);
    for (Index first = 0;; first = kBatchesPerChain / 2, batch_length *= 2) {
      const double previous_fraction = chains_.used_budget_fraction();
      for (Index batch = first; batch < kBatchesPerChain; ++batch) run_batch(batch, batch_length);
      if (has_degenerate_weights()) return std::nullopt;
      update_estimates();
      const double used_fraction = chains_.used_budget_fraction();
      const double next_cost = (used_fraction - previous_fraction) * (first == 0 ? 1 : 2);
      if (result_.converged || options_.sweeps) break;
      if (used_fraction + next_cost > 1 || 2 * result_.sweep_count > kMaxSweeps) {
        extend_batches(batch_length, std::min((1 - used_fraction) / next_cost, 1.0));
        break;
      }
      merge_batch_pairs();
    }
    finalize_result();
    return std::move(result_);
  }

 private:
  /// The last round: adds `fraction` of `length` draws to every batch, if that may suffice.
  void extend_batches(Index length, double fraction) {
    if (fraction < 0 || variance_ratio_ > 1 + fraction) return;
    for (Index batch = 0; batch < kBatchesPerChain; ++batch)
      run_batch(batch, static_cast<Index>(fraction * to_double(length)));
    update_estimates();
  }

  void run_batch(Index batch_index, Index length) {
    for (Index step = 0; step < length; ++step, result_.sweep_count += chains_.sweeps_per_draw()) {
      chains_.completed_fraction =
          std::max({chains_.completed_fraction, to_double(result_.sweep_count) / expected_sweeps_,
                    options_.sweeps ? 0 : chains_.used_budget_fraction()});
      for (Index i = 0; i < chains_.size(); ++i) {
        Batch& batch = batches_[i * kBatchesPerChain + batch_index];
        // The alternate batches of a single chain serve as two chains.
        const Index chain_index = chains_.size() > 1 ? i : batch_index % 2;
        add_draw(chains_.draw(i, {batch.inclusion, &estimator_, chain_index}), batch);
      }
    }
  }

  void add_draw(const ChainSet::Draw& draw, Batch& batch) {
    const auto& [scorer, weight] = draw;
    const ModelState& state = scorer.state();
    batch.add_observation(to_double(state.source_variable_count()),
                          scorer.compute_log_weight() - reference_log_weight_);
    result_.dimension[state.source_variable_count()] += weight;
    squared_weight_sum_ += weight * weight;
    if (Surrogate* surrogate = chains_.surrogate()) {
      batch.add_weighted_model(state, weight);
      surrogate->add_coefficients(scorer, weight, result_.coefficients);
    } else {
      scorer.add_coefficients(result_.coefficients);
    }
    if (space_.is_flat()) {
      result_.sample.add(state.blocks(), weight);
    } else {
      result_.sample.add(space_.get_source_variables(state.blocks()), weight);
    }
  }

  [[nodiscard]] bool has_degenerate_weights() const {
    constexpr double kMinEffectiveFraction = 0.003;
    const double total = result_.dimension.sum();
    const double draw_count = batches_[0].draw_count * to_double(std::ssize(batches_));
    return !(total * total > kMinEffectiveFraction * draw_count * squared_weight_sum_);
  }

  void update_estimates() {
    std::vector<Batch> by_variable = batches_;
    for (Batch& batch : by_variable) {
      for (Index v = 0; const Variable& variable : space_.variables)
        batch.inclusion[v++] =
            batch.inclusion.segment(variable.first_block, variable.block_count).mean() /
            to_double(chains_.sweeps_per_draw());
      resize(batch.inclusion, space_.variable_count());
    }
    if (chains_.surrogate() != nullptr) apply_importance_weights(by_variable);
    std::tie(result_.inclusion, result_.standard_error) = compute_mean_and_error(by_variable);
    const double error_ratio =
        result_.standard_error.head(space_.source_variable_count).maxCoeff() / kTargetStandardError;
    result_.converged = error_ratio <= 1 && compute_split_r_hat(batches_) <= kTargetRHat &&
                        result_.sweep_count >= kInitialBatchLength;
    variance_ratio_ = error_ratio * error_ratio;
    expected_sweeps_ = std::min(to_double(result_.sweep_count) * std::max(2 * variance_ratio_, 2.5),
                                to_double(kMaxSweeps));
  }

  void merge_batch_pairs() {
    constexpr Index kHalf = kBatchesPerChain / 2;
    for (Index first = 0; first < std::ssize(batches_); first += kBatchesPerChain) {
      for (Index b = 0; b < kHalf; ++b) {
        batches_[first + b] = batches_[first + 2 * b];
        batches_[first + b].merge(batches_[first + 2 * b + 1]);
      }
      std::fill_n(batches_.begin() + first + kHalf, kHalf, empty_batch_);
    }
  }

  void finalize_result() {
    result_.coefficients /= result_.dimension.sum();
    result_.dimension /= result_.dimension.sum();
    if (context_.is_least_squares)
      context_.projection.solve_fixed_coefficients(result_.coefficients);
    auto [log_total, error] = estimator_.estimate();
    result_.sample.normalize();
    result_.top = estimator_.top().sort_models();
    if (Surrogate* surrogate = chains_.surrogate()) {
      const auto [mean_weight, weight_error] = compute_mean_weight(batches_);
      log_total += surrogate->log_ratio_center() + std::log(mean_weight);
      error = std::hypot(error, weight_error / mean_weight);
      result_.top = surrogate->find_top_models(result_.top, space_.is_flat());
      // Z is at least the sum over the known models.
      double known = -kInfinity;
      for (const WeightedModel& model : result_.top) known = log_add_exp(known, model.log_weight);
      log_total = std::max(log_total, known);
    }
    result_.log_total = log_total;
    result_.log_total_error = error;
    result_.mode = result_.top[0].variables;
    // Sets of variables have too many models to sum over, so their frequencies are used, not Z.
    if (!space_.is_flat()) result_.top = result_.sample.find_top_models(log_total);
    result_.converged = result_.converged && (std::isfinite(error) || !space_.is_flat());
  }

  BayesFactorContext& context_;
  const ModelSpace& space_;
  const SamplerOptions& options_;
  ChainSet chains_;
  Batch empty_batch_;
  std::vector<Batch> batches_;
  NormalizingConstantEstimator estimator_;
  RegularPosterior result_;
  /// Subtracted from the observed log weights, so that their variance has no cancellation.
  double reference_log_weight_;
  /// The square of the largest standard error over its target.
  double variance_ratio_ = 0;
  double expected_sweeps_ = 0;
  double squared_weight_sum_ = 0;
};

}  // namespace

RegularPosterior sample_posterior(BayesFactorContext& context, const ModelSpace& space,
                                  const SamplerOptions& options, const Progress& progress) {
  if (auto posterior = Sampler(context, space, options, progress).run())
    return std::move(*posterior);
  SamplerOptions exact_options = options;
  exact_options.allows_surrogate = false;
  return Sampler(context, space, exact_options, progress).run().value();
}

std::vector<Indices> draw_models(BayesFactorContext& context, const ModelSpace& space,
                                 const SamplerOptions& options, Index count,
                                 const Progress& progress) {
  ChainSet chains(context, space, {.seed = options.seed, .start = options.start}, progress);
  std::vector<Indices> models;
  std::vector<double> weights;
  while (std::ssize(models) < count && (models.empty() || chains.used_budget_fraction() < 1)) {
    chains.completed_fraction = to_double(std::ssize(models)) / to_double(count);
    for (Index i = 0; i < chains.size(); ++i) {
      const auto [scorer, weight] = chains.draw(i);
      models.push_back(sorted_difference(scorer.state().blocks(), {}));
      weights.push_back(weight);
    }
  }
  // Systematic resampling, which keeps each draw once if the weights are equal.
  const double step = to_vector(weights).mean();
  std::vector<Indices> resampled;
  double remainder = step / 2;
  for (std::size_t i = 0; i < models.size(); ++i) {
    for (remainder += weights[i]; remainder >= step; remainder -= step)
      resampled.push_back(models[i]);
  }
  return resampled;
}

}  // namespace riata
