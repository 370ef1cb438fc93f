#pragma once

#include <vector>

#include "core/types.hpp"

namespace riata {

/// Log weights that differ by less than this are equal.
inline constexpr double kLogWeightTolerance = 1e-9;

struct WeightedModel {
  /// In increasing order.
  Indices variables;
  /// log(B w)
  double log_weight;
};

/// Keeps the 100 models of the largest weights.
class TopModels {
 public:
  /// A model whose log weight is at most this will not be kept.
  [[nodiscard]] double threshold() const { return threshold_; }
  void insert(Indices variables, double log_weight);
  /// In decreasing order of weight. Ties go to the smaller model, then lexicographically.
  [[nodiscard]] std::vector<WeightedModel> sort_models() const;

 private:
  std::vector<WeightedModel> models_;
  double threshold_ = -kInfinity;
};

}  // namespace riata
