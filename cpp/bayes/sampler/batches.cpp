#include "bayes/sampler/batches.hpp"

#include <cmath>

#include "numeric/kernels.hpp"

namespace riata {

void Batch::add_observation(double size, double log_weight) {
  const std::array values{size, log_weight};
  for (int i = 0; i < 2; ++i) {
    sums[i] += values[i];
    squares[i] += values[i] * values[i];
  }
  ++draw_count;
}

void Batch::add_weighted_model(const ModelState& state, double weight) {
  total_weight += weight;
  for (const Index block : state.blocks()) {
    const Index variable = state.space().blocks[block].variable;
    const double fraction = 1 / to_double(state.count_blocks(variable));
    counts[variable] += fraction;
    weighted_counts[variable] += fraction * weight;
  }
}

void Batch::merge(const Batch& other) {
  axpy(other.counts, 1, counts);
  axpy(other.weighted_counts, 1, weighted_counts);
  total_weight += other.total_weight;
  axpy(other.inclusion, 1, inclusion);
  for (int i = 0; i < 2; ++i) {
    sums[i] += other.sums[i];
    squares[i] += other.squares[i];
  }
  draw_count += other.draw_count;
}

std::pair<Vector, Vector> compute_mean_and_error(const std::vector<Batch>& batches) {
  const double count = to_double(std::ssize(batches));
  Vector mean = Vector::Zero(batches[0].inclusion.size());
  Vector variance = mean;
  for (const Batch& batch : batches) axpy(batch.inclusion, 1 / (batch.draw_count * count), mean);
  for (const Batch& batch : batches)
    variance += (batch.inclusion / batch.draw_count - mean).cwiseAbs2();
  return {mean.cwiseMax(0).cwiseMin(1), (variance / (count * (count - 1))).cwiseSqrt()};
}

void apply_importance_weights(std::vector<Batch>& batches) {
  Batch total = batches[0];
  for (std::size_t i = 1; i < batches.size(); ++i) total.merge(batches[i]);
  const double mean_weight = total.total_weight / total.draw_count;
  for (Batch& batch : batches) {
    axpy(batch.weighted_counts, 1 / mean_weight, batch.inclusion);
    axpy(batch.counts, -1, batch.inclusion);
    axpy(total.weighted_counts,
         (batch.draw_count - batch.total_weight / mean_weight) / total.total_weight,
         batch.inclusion);
  }
}

std::pair<double, double> compute_mean_weight(const std::vector<Batch>& batches) {
  const double count = to_double(std::ssize(batches));
  double mean = 0;
  double variance = 0;
  for (const Batch& batch : batches) mean += batch.total_weight / (batch.draw_count * count);
  for (const Batch& batch : batches)
    variance += std::pow(batch.total_weight / batch.draw_count - mean, 2);
  return {mean, std::sqrt(variance / (count * (count - 1)))};
}

double compute_split_r_hat(const std::vector<Batch>& batches) {
  constexpr Index kHalf = kBatchesPerChain / 2;
  /// A smaller variance is roundoff in a chain that never moves.
  constexpr double kMinVariance = 1e-6;
  const Index half_count = std::ssize(batches) / kHalf;
  double max_r_hat = 1;
  for (int i = 0; i < 2; ++i) {
    Vector means(half_count);
    double within = 0;
    for (Index half = 0; half < half_count; ++half) {
      Batch merged = batches[half * kHalf];
      for (Index b = 1; b < kHalf; ++b) merged.merge(batches[half * kHalf + b]);
      means[half] = merged.sums[i] / merged.draw_count;
      within += (merged.squares[i] / merged.draw_count - means[half] * means[half]) /
                to_double(half_count);
    }
    const double between =
        (means.array() - means.mean()).square().sum() / to_double(half_count - 1);
    max_r_hat = std::max(max_r_hat, std::sqrt(1 + between / std::max(within, kMinVariance)));
  }
  return max_r_hat;
}

}  // namespace riata
