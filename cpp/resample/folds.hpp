#pragma once

#include <optional>

#include "resample/stratified_sampler.hpp"

namespace riata {

struct FoldOptions {
  double seed = 0;
  /// By default 10, or the number of observations if that is smaller.
  std::optional<Index> fold_count;
  Index repeat_count = 1;
  /// Each row's fold, counted from 0. It replaces the random assignment.
  Indices fold_ids;
  /// For a bootstrap resample, in which the copies of a row must not predict each other.
  bool keeps_rows_whole = false;
};

/// The public call, whose options the errors name.
enum class FoldCaller { kSelect, kValidate };

/// The partitions of the observations for repeated K-fold cross-validation. Each fold of each
/// repeat is one task.
class Folds {
 public:
  /// Validates `options`.
  Folds(const Problem& problem, FoldOptions options, FoldCaller caller);

  [[nodiscard]] Index fold_count() const { return fold_count_; }
  [[nodiscard]] Index task_count() const { return fold_count_ * options_.repeat_count; }
  /// Each row's number of observations.
  [[nodiscard]] const Vector& counts() const { return sampler_.counts(); }
  [[nodiscard]] Vector get_held_out_counts(Index task) const;

 private:
  FoldOptions options_;
  StratifiedSampler sampler_;
  Index fold_count_;
};

}  // namespace riata
