#include "bayes/credible_sets.hpp"

#include <algorithm>

namespace riata {
namespace {

constexpr double kMinProbability = 0.9;
constexpr std::size_t kMaxSetSize = 20;
constexpr Index kMaxSeedCount = 30;
constexpr double kMinSubstitutionRatio = 2;
/// The probability that a variable must add to a set below kMinProbability, and above it.
constexpr double kMinGain = 0.01;
constexpr double kMinFurtherGain = 0.04;

CredibleSet grow_set(const ModelSample& sample, const Vector& inclusion, const Vector& is_available,
                     Index seed) {
  Indices uncovered = make_index_range(sample.size());
  Vector gains = Vector::Zero(inclusion.size());
  CredibleSet set{{}, 0};
  for (Index next = seed; next >= 0 && set.variables.size() < kMaxSetSize;) {
    set.variables.push_back(next);
    gains.setZero();
    std::erase_if(uncovered, [&](Index i) {
      const bool is_covered = std::ranges::contains(sample.get_model(i), next);
      if (is_covered) {
        set.probability += sample.weights()[i];
      } else {
        for (const Index v : sample.get_model(i)) gains[v] += sample.weights()[i];
      }
      return is_covered;
    });
    next = -1;
    double max_gain = set.probability < kMinProbability ? kMinGain : kMinFurtherGain;
    for (Index v = 0; v < gains.size(); ++v) {
      const bool is_substitute =
          gains[v] * set.probability >=
          kMinSubstitutionRatio * (inclusion[v] - gains[v]) * (1 - set.probability);
      if (is_available[v] == 0 || !is_substitute || gains[v] <= max_gain) continue;
      max_gain = gains[v];
      next = v;
    }
  }
  return set;
}

}  // namespace

std::vector<CredibleSet> find_credible_sets(const ModelSample& sample, const Vector& inclusion) {
  constexpr double kMinSeedProbability = 0.1;
  Vector is_available = (inclusion.array() < kMinProbability).cast<double>();
  std::vector<CredibleSet> sets;
  Index seed_count = 0;
  for (const Index seed : argsort_descending(inclusion)) {
    if (is_available[seed] == 0) continue;
    if (inclusion[seed] < kMinSeedProbability || ++seed_count > kMaxSeedCount) break;
    CredibleSet set = grow_set(sample, inclusion, is_available, seed);
    if (set.probability < kMinProbability || set.variables.size() < 2) continue;
    for (const Index v : set.variables) is_available[v] = 0;
    sets.push_back({sorted_difference(set.variables, {}), std::min(set.probability, 1.0)});
  }
  return sets;
}

}  // namespace riata
