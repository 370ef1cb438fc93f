#pragma once

#include "core/types.hpp"

namespace riata {

/// Each row's weight, of which only ratios matter, and its count of repeated observations.
class ObservationWeights {
 public:
  /// Validates `weights`, `counts` and the binomial `trials`. An empty vector means all ones.
  ObservationWeights(Index row_count, const Vector& weights, const Vector& counts,
                     const Vector& trials = {});

  [[nodiscard]] Index row_count() const { return normalized_.size(); }
  /// Weight times count times trials, scaled to sum to 1.
  [[nodiscard]] const Vector& normalized() const { return normalized_; }
  [[nodiscard]] double count(Index row) const { return counts_.size() > 0 ? counts_[row] : 1; }
  /// The sum of the counts, or with weights the rounded effective size (Σcw)² / Σcw².
  [[nodiscard]] double effective_row_count() const { return effective_row_count_; }
  /// n, which converts a mean deviance to a total: effective_row_count times the mean trials.
  [[nodiscard]] double sample_size() const { return sample_size_; }

 private:
  Vector normalized_;
  Vector counts_;
  double effective_row_count_;
  double sample_size_;
};

}  // namespace riata
