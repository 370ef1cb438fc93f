#pragma once

#include <vector>

#include "core/random.hpp"
#include "solver/problem.hpp"

namespace riata {

/// Draws folds and bootstrap resamples within the family's strata, each as a count for every row.
/// A row with frequency f is f observations. If the rows have groups, whole clusters are drawn, or
/// blocks of consecutive time.
class StratifiedSampler {
 public:
  /// With `keeps_rows_whole`, all observations of a row are assigned to one fold.
  StratifiedSampler(const Problem& problem, bool keeps_rows_whole);

  [[nodiscard]] const Vector& counts() const { return counts_; }
  /// The number of units that are assigned to folds, in each stratum.
  [[nodiscard]] Vector compute_stratum_sizes() const;

  /// The held-out counts of `fold`. With the same `random`, the folds partition the observations.
  [[nodiscard]] Vector draw_fold(Random random, Index fold_count, Index fold) const;
  /// Draws with replacement, keeping the size of each stratum.
  [[nodiscard]] Vector draw_bootstrap(Random random) const;

 private:
  void list_groups(const Indices& row_strata);
  /// The row counts for a number of copies of each of `units`.
  [[nodiscard]] Vector expand_counts(const RowGroups& units, const Vector& unit_counts) const;
  [[nodiscard]] Vector draw_group_fold(Random random, Index fold_count, Index fold) const;
  [[nodiscard]] Vector draw_group_bootstrap(Random random) const;

  const RowGroups& groups_;
  Vector counts_;
  bool keeps_rows_whole_;
  /// Whether there are too many observations to list. Each row is then listed once, and its count
  /// is drawn from a binomial distribution.
  bool is_aggregated_;
  /// For each stratum, the row of each observation, or else its groups.
  std::vector<Indices> strata_;
};

}  // namespace riata
