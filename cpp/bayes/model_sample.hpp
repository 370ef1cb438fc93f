#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "bayes/top_models.hpp"

namespace riata {

/// A weighted sample of sets of source variables, for joint probabilities. Equal sets are merged.
/// To bound its size, weights below `resolution` times the total are sampled systematically, which
/// keeps every sum unbiased.
class ModelSample {
 public:
  /// The final total weight is expected to be at least 1.
  explicit ModelSample(double resolution) : resolution_(resolution) {}
  ModelSample() = default;

  /// The weight with which to add a model of this `weight`; 0 if it is to be skipped.
  double thin(double weight);
  /// Accounts for models of this total `weight` and returns true, if thin would skip them all.
  bool try_skip(double weight);
  /// `variables` has no duplicates, and may be in any order.
  void add(std::span<const Index> variables, double weight);
  void scale_weights(double factor);
  void normalize();

  [[nodiscard]] Index size() const { return std::ssize(weights_); }
  [[nodiscard]] std::span<const Index> get_model(Index i) const {
    return std::span(variables_).subspan(offsets_[i], offsets_[i + 1] - offsets_[i]);
  }
  /// Model i is variables()[offsets()[i] … offsets()[i + 1]).
  [[nodiscard]] const Indices& offsets() const { return offsets_; }
  [[nodiscard]] const Indices& variables() const { return variables_; }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
  /// After normalize: the most probable sets, with log weights that sum to `log_total`.
  [[nodiscard]] std::vector<WeightedModel> find_top_models(double log_total) const;

 private:
  [[nodiscard]] double min_weight() const { return resolution_ * std::max(total_, 1.0); }

  double resolution_ = 0;
  double total_ = 0;
  /// The skipped weight since the last sampled model.
  double carry_ = 0;
  Indices offsets_{0};
  Indices variables_;
  std::vector<double> weights_;
  std::vector<std::uint64_t> keys_;
  boost::unordered_flat_map<std::uint64_t, Index> indices_;
};

}  // namespace riata
