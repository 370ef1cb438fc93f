#include "family/cox/risk_sets.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace riata {
namespace {

class RiskSetBuilder {
 public:
  RiskSetBuilder(const Response& response, const ObservationWeights& weights, RiskSets& sets)
      : response_(response), weights_(weights), sets_(sets) {}

  /// `rows` are in decreasing order of time.
  void add_stratum(const Indices& rows) {
    first_time_ = std::ssize(sets_.times);
    values_.clear();
    Indices first_positions;
    for (const Index row : rows) {
      if (response_.status[row] > 0) add_event(row);
      const bool is_at_last_value = !values_.empty() && values_.back() == response_.y[row];
      first_positions.push_back(std::ssize(values_) - (is_at_last_value ? 1 : 0));
    }
    if (values_.empty()) return;
    const auto starts_late = [&](Index row) { return response_.start[row] >= values_.back(); };
    if (response_.start.size() > 0 && std::ranges::any_of(rows, starts_late)) {
      add_segment_tree(rows, first_positions);
    } else {
      add_chain(rows, first_positions);
    }
    if (response_.ties == "efron") add_tied_events(rows);
  }

 private:
  Index add_node(Index parent, bool is_linked) {
    sets_.parents.push_back(parent);
    sets_.links.push_back(is_linked ? 1 : 0);
    return sets_.node_count() - 1;
  }

  void add_event(Index row) {
    if (values_.empty() || values_.back() != response_.y[row]) {
      values_.push_back(response_.y[row]);
      sets_.times.emplace_back();
    }
    sets_.times.back().weight += weights_.normalized()[row];
    sets_.times.back().count += weights_.count(row);
    sets_.row_times[row] = std::ssize(sets_.times) - 1;
  }

  /// Row i is at risk at the event times from first_positions[i] on.
  void add_chain(const Indices& rows, const Indices& first_positions) {
    const Index size = std::ssize(values_);
    const Index root = sets_.node_count();
    for (Index t = 0; t < size; ++t)
      sets_.times[first_time_ + t].node = add_node(t > 0 ? root + t - 1 : RiskSets::kNoNode, t > 0);
    for (Index i = 0; i < std::ssize(rows); ++i) {
      if (first_positions[i] < size) sets_.entries.push_back({rows[i], root + first_positions[i]});
    }
  }

  /// Node k has the children 2k and 2k + 1, and the leaves are size … 2·size − 1.
  void add_segment_tree(const Indices& rows, const Indices& first_positions) {
    const Index size = std::ssize(values_);
    const Index base = sets_.node_count() - 1;
    for (Index k = 1; k < 2 * size; ++k) add_node(k > 1 ? base + k / 2 : RiskSets::kNoNode, k > 1);
    for (Index t = 0; t < size; ++t) sets_.times[first_time_ + t].node = base + size + t;
    for (Index i = 0; const Index row : rows) {
      Index begin = size + first_positions[i++];
      Index end = size + (std::ranges::lower_bound(values_, response_.start[row], std::greater{}) -
                          values_.begin());
      for (; begin < end; begin /= 2, end /= 2) {
        if (begin % 2 == 1) sets_.entries.push_back({row, base + begin++});
        if (end % 2 == 1) sets_.entries.push_back({row, base + --end});
      }
    }
  }

  void add_tied_events(const Indices& rows) {
    for (const Index row : rows) {
      if (sets_.row_times[row] < 0) continue;
      RiskSets::EventTime& time = sets_.times[sets_.row_times[row]];
      if (time.count <= 1) continue;
      if (time.tied_node == RiskSets::kNoNode) time.tied_node = add_node(time.node, false);
      sets_.entries.push_back({row, time.tied_node});
    }
  }

  const Response& response_;
  const ObservationWeights& weights_;
  RiskSets& sets_;
  /// The current stratum's first index in `times`, and its event times in decreasing order.
  Index first_time_ = 0;
  std::vector<double> values_;
};

/// Orders the entries so that adjacent ones rarely share a row or a node, since each addition to
/// the same sum must wait for the last: first one entry of each row, then a second, and so on.
void interleave_entries(std::vector<RiskSets::Entry>& entries, Index row_count) {
  Indices ends(row_count + 1);
  for (const RiskSets::Entry& entry : entries) ++ends[entry.row + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Indices positions = ends;
  Indices nodes(entries.size());
  for (const auto [row, node] : entries) nodes[ends[row]++] = node;
  entries.clear();
  for (Indices rows = make_index_range(row_count); !rows.empty();) {
    std::erase_if(rows, [&](Index row) { return positions[row] == ends[row]; });
    for (const Index row : rows) entries.push_back({row, nodes[positions[row]++]});
  }
}

}  // namespace

std::vector<Indices> sort_within_strata(const Response& response, Indices rows) {
  // Events precede the censored rows of the same time.
  std::ranges::sort(rows, [&](Index a, Index b) {
    if (response.y[a] != response.y[b]) return response.y[a] > response.y[b];
    return response.status[a] != response.status[b] ? response.status[a] > response.status[b]
                                                    : a < b;
  });
  if (response.strata.empty()) return {std::move(rows)};
  std::vector<Indices> strata(std::ranges::max(response.strata) + 1);
  for (const Index row : rows) strata[response.strata[row]].push_back(row);
  return strata;
}

RiskSets::RiskSets(const Response& response, const ObservationWeights& weights)
    : row_times(weights.row_count(), -1) {
  Indices rows = make_index_range(weights.row_count());
  std::erase_if(rows, [&](Index row) { return weights.normalized()[row] == 0; });
  RiskSetBuilder builder(response, weights, *this);
  for (const Indices& stratum : sort_within_strata(response, std::move(rows)))
    builder.add_stratum(stratum);
  interleave_entries(entries, weights.row_count());
}

}  // namespace riata
