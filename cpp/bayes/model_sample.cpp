#include "bayes/model_sample.hpp"

#include <cmath>
#include <numeric>

#include "bayes/model_state.hpp"

namespace riata {

double ModelSample::thin(double weight) {
  const double step = min_weight();
  total_ += weight;
  if (weight >= step) return weight;
  carry_ += weight;
  if (carry_ < step / 2) return 0;
  carry_ -= step;
  return step;
}

bool ModelSample::try_skip(double weight) {
  if (weight >= min_weight() || carry_ + weight >= min_weight() / 2) return false;
  carry_ += weight;
  total_ += weight;
  return true;
}

void ModelSample::add(std::span<const Index> variables, double weight) {
  std::uint64_t hash = 0;
  for (const Index v : variables) {
    while (std::ssize(keys_) <= v) keys_.push_back(get_hash_key(std::ssize(keys_)));
    hash ^= keys_[v];
  }
  const auto [entry, is_new] = indices_.try_emplace(hash, size());
  if (is_new) {
    variables_.insert(variables_.end(), variables.begin(), variables.end());
    offsets_.push_back(std::ssize(variables_));
    weights_.push_back(0);
  }
  weights_[entry->second] += weight;
}

void ModelSample::scale_weights(double factor) {
  for (double& weight : weights_) weight *= factor;
  total_ *= factor;
  carry_ *= factor;
}

void ModelSample::normalize() {
  scale_weights(1 / std::accumulate(weights_.begin(), weights_.end(), 0.0));
}

std::vector<WeightedModel> ModelSample::find_top_models(double log_total) const {
  TopModels top;
  for (Index i = 0; i < size(); ++i) {
    const double log_weight = log_total + std::log(weights_[i]);
    if (log_weight > top.threshold())
      top.insert({get_model(i).begin(), get_model(i).end()}, log_weight);
  }
  return top.sort_models();
}

}  // namespace riata
