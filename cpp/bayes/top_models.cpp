#include "bayes/top_models.hpp"

#include <algorithm>
#include <utility>

namespace riata {
namespace {

constexpr Index kTopModelCount = 100;

}  // namespace

// The buffer has twice the capacity and is truncated when full, so most insertions are O(1).
void TopModels::insert(Indices variables, double log_weight) {
  std::ranges::sort(variables);
  models_.push_back({std::move(variables), log_weight});
  if (std::ssize(models_) < 2 * kTopModelCount) return;
  models_ = sort_models();
  if (std::ssize(models_) == kTopModelCount) threshold_ = models_.back().log_weight;
}

std::vector<WeightedModel> TopModels::sort_models() const {
  // A sampler may insert a model twice, with log weights that differ by up to this.
  constexpr double kDuplicateTolerance = 1e-3;
  Vector weights(std::ssize(models_));
  for (Index i = 0; i < weights.size(); ++i) weights[i] = models_[i].log_weight;
  const auto precedes = [](const Indices& a, const Indices& b) {
    return a.size() == b.size() ? a < b : a.size() < b.size();
  };
  std::vector<WeightedModel> sorted;
  sorted.reserve(2 * kTopModelCount);
  for (const Index i : argsort_descending(weights)) {
    const WeightedModel& model = models_[i];
    auto position = sorted.end();
    bool is_duplicate = false;
    for (auto other = position; other != sorted.begin();) {
      if ((--other)->log_weight > model.log_weight + kDuplicateTolerance) break;
      is_duplicate = is_duplicate || other->variables == model.variables;
      const bool is_tie = other->log_weight < model.log_weight + kLogWeightTolerance;
      if (is_tie && precedes(model.variables, other->variables)) position = other;
    }
    if (!is_duplicate) sorted.insert(position, model);
    if (std::ssize(sorted) == kTopModelCount) break;
  }
  return sorted;
}

}  // namespace riata
