#include "bayes/sampler/normalizing_constant.hpp"

#include <algorithm>
#include <cmath>

namespace riata {

NormalizingConstantEstimator::NormalizingConstantEstimator(Index chain_count)
    : chain_count_(chain_count), total_durations_(Vector::Zero(chain_count)) {}

void NormalizingConstantEstimator::record_visit(Index chain, const ModelState& state,
                                                double log_weight, double duration) {
  constexpr std::size_t kMaxDurations = 1 << 21;
  total_durations_[chain] += duration;
  const bool is_full = durations_.size() >= kMaxDurations;
  const auto found = indices_.find(state.hash());
  const Index index = found == indices_.end() ? std::ssize(models_) : found->second;
  if (found == indices_.end()) {
    if (log_weight > top_.threshold()) top_.insert(state.blocks(), log_weight);
    if (is_full) return;
    indices_.try_emplace(state.hash(), index);
    models_.push_back({log_weight, 0});
    durations_.resize(durations_.size() + chain_count_);
  }
  if (!is_full) models_[index].chain_mask |= std::uint64_t{1} << chain;
  durations_[index * chain_count_ + chain] += duration;
}

NormalizingConstantEstimator::Estimate NormalizingConstantEstimator::estimate() const {
  const double shift = std::ranges::max(models_, {}, &VisitedModel::log_weight).log_weight;
  Vector weights = Vector::Zero(chain_count_);
  Vector fractions = Vector::Zero(chain_count_);
  double visited_weight = 0;
  for (Index i = 0; i < std::ssize(models_); ++i) {
    const double weight = std::exp(models_[i].log_weight - shift);
    visited_weight += weight;
    for (Index chain = 0; chain < chain_count_; ++chain) {
      if ((models_[i].chain_mask & ~(std::uint64_t{1} << chain)) == 0) continue;
      weights[chain] += weight;
      fractions[chain] +=
          durations_[i * chain_count_ + chain] / std::max(total_durations_[chain], 1.0);
    }
  }
  // With no overlap, Z is at least about what a single shared visit would imply.
  const double overlap = std::max(fractions.sum(), 1 / total_durations_.maxCoeff());
  const double log_total = shift + std::log(std::max(weights.sum() / overlap, visited_weight));
  if (fractions.sum() == 0) return {log_total, kInfinity};
  const double variance = (fractions / overlap - weights / weights.sum()).squaredNorm();
  return {log_total, std::sqrt(variance * to_double(chain_count_) / to_double(chain_count_ - 1))};
}

}  // namespace riata
