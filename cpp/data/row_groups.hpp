#pragma once

#include <vector>

#include "core/types.hpp"

namespace riata {

/// A partition of the rows into clusters or time points. It is empty if the rows are independent.
struct RowGroups {
  RowGroups() = default;
  /// `group_indices` has each row's group, from 0.
  RowGroups(Indices group_indices, bool is_time_order);

  [[nodiscard]] bool empty() const { return indices.empty(); }
  [[nodiscard]] Index group_count() const { return counts.size(); }
  [[nodiscard]] std::vector<Indices> list_rows() const;
  /// Merges consecutive groups into at most `block_count` blocks with about equal numbers of rows.
  [[nodiscard]] RowGroups merge_consecutive(Index block_count) const;
  /// The units that are treated as independent: the clusters, or 20 blocks of consecutive time.
  [[nodiscard]] RowGroups make_independent_units() const;
  /// The groups of `stack_count` stacked blocks of these rows. A group spans all blocks.
  [[nodiscard]] RowGroups stack(Index stack_count) const;
  /// Multiplies each group's count as its rows' counts change. An empty vector means all ones.
  void scale_counts(const Vector& old_row_counts, const Vector& new_row_counts);

  Indices indices;
  /// For each group, the number of independent copies that its rows stand for, as in a resample.
  Vector counts;
  /// Whether the groups are time points in increasing order.
  bool is_time = false;
};

}  // namespace riata
