// The risk sets of a censored response, as a forest in which sums over them need no subtraction.
//
// Each row is an entry of some nodes. The risk set of an event time consists of the entries of its
// node and of that node's ancestors. Without start times a stratum is a chain, from its last event
// time to its first, and a row has one entry, so all sums cost O(n). With start times a stratum is
// a segment tree over its E event times, and a row has O(log E) entries.
#pragma once

#include <vector>

#include "family/family.hpp"

namespace riata {

struct RiskSets {
  /// A node with no entries, which stands for "none".
  static constexpr Index kNoNode = 0;

  struct Entry {
    Index row;
    Index node;
  };
  struct EventTime {
    Index node;
    /// For Efron's approximation, the node whose entries are the tied events. Otherwise kNoNode.
    Index tied_node;
    /// The events' total weight, and their number.
    double weight;
    double count;
  };

  /// Rows of weight 0 have no entries. Cost: O(n log n).
  RiskSets(const Response& response, const ObservationWeights& weights);

  [[nodiscard]] Index node_count() const { return std::ssize(parents); }

  std::vector<Entry> entries;
  /// A node's parent precedes it.
  Indices parents{kNoNode};
  /// 1 if a node's sum includes its parent's, and 0 for a root or a node of tied events.
  std::vector<double> links{0};
  std::vector<EventTime> times;
  /// For each row with an event, its index in `times`; otherwise −1.
  Indices row_times;
};

/// The rows of each stratum, in decreasing order of `y`.
std::vector<Indices> sort_within_strata(const Response& response, Indices rows);

}  // namespace riata
