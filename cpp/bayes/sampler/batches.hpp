#pragma once

#include <array>
#include <vector>

#include "bayes/model_state.hpp"
#include "core/types.hpp"

namespace riata {

/// Sums over a run of consecutive draws of one chain.
struct Batch {
  /// `weighted_variable_count` is 0 unless the draws have importance weights.
  Batch(Index block_count, Index weighted_variable_count)
      : inclusion(Vector::Zero(block_count)),
        counts(Vector::Zero(weighted_variable_count)),
        weighted_counts(counts) {}

  Vector inclusion;
  /// For each variable, the number and the total weight of the draws that have it.
  Vector counts;
  Vector weighted_counts;
  double total_weight = 0;
  /// Of the model's size and log weight, and of their squares.
  std::array<double, 2> sums{};
  std::array<double, 2> squares{};
  double draw_count = 0;

  void add_observation(double size, double log_weight);
  void add_weighted_model(const ModelState& state, double weight);
  void merge(const Batch& other);
};

inline constexpr Index kBatchesPerChain = 8;

/// Each variable's mean over all batches, and its batch-means standard error.
std::pair<Vector, Vector> compute_mean_and_error(const std::vector<Batch>& batches);

/// Adds Σ (w/w̄ − 1)(γ − μ) to each batch's inclusion sums, which must be by variable. Here γ is a
/// draw's indicator and μ its weighted mean. That is the linearized difference between the weighted
/// and the unweighted mean, so the Rao–Blackwellized sums serve as its control variate.
void apply_importance_weights(std::vector<Batch>& batches);

/// w̄, and its standard error.
std::pair<double, double> compute_mean_weight(const std::vector<Batch>& batches);

/// The larger split R̂ of the two observed quantities. A chain's batches are contiguous.
double compute_split_r_hat(const std::vector<Batch>& batches);

}  // namespace riata
