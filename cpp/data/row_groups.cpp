#include "data/row_groups.hpp"

#include <algorithm>
#include <utility>

namespace riata {

RowGroups::RowGroups(Indices group_indices, bool is_time_order)
    : indices(std::move(group_indices)),
      counts(Vector::Ones(indices.empty() ? 0 : std::ranges::max(indices) + 1)),
      is_time(is_time_order) {}

std::vector<Indices> RowGroups::list_rows() const {
  std::vector<Indices> rows(group_count());
  for (Index row = 0; const Index group : indices) rows[group].push_back(row++);
  return rows;
}

RowGroups RowGroups::merge_consecutive(Index block_count) const {
  Indices sizes(group_count());
  for (const Index group : indices) ++sizes[group];
  Indices blocks(group_count());
  std::vector<double> block_counts;
  Index preceding_rows = 0;
  Index previous_interval = -1;
  for (Index g = 0; g < group_count(); ++g) {
    const double midpoint = to_double(preceding_rows) + to_double(sizes[g]) / 2;
    const auto interval =
        static_cast<Index>(to_double(block_count) * midpoint / to_double(std::ssize(indices)));
    if (interval != std::exchange(previous_interval, interval)) block_counts.push_back(counts[g]);
    blocks[g] = std::ssize(block_counts) - 1;
    preceding_rows += sizes[g];
  }
  RowGroups merged(gather(blocks, indices), is_time);
  merged.counts = to_vector(block_counts);
  return merged;
}

void RowGroups::scale_counts(const Vector& old_row_counts, const Vector& new_row_counts) {
  const Vector old_counts = counts;
  for (Index row = 0; const Index group : indices) {
    const double old_count = old_row_counts.size() > 0 ? old_row_counts[row] : 1;
    if (old_count > 0) counts[group] = old_counts[group] * new_row_counts[row] / old_count;
    ++row;
  }
}

RowGroups RowGroups::stack(Index stack_count) const {
  RowGroups stacked = *this;
  for (Index block = 1; block < stack_count; ++block) append(stacked.indices, indices);
  return stacked;
}

RowGroups RowGroups::make_independent_units() const {
  constexpr Index kTimeBlockCount = 20;
  return is_time ? merge_consecutive(kTimeBlockCount) : *this;
}

}  // namespace riata
