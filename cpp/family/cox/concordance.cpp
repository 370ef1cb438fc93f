#include "family/cox/concordance.hpp"

#include <algorithm>
#include <vector>

#include "family/cox/risk_sets.hpp"

namespace riata {
namespace {

/// A Fenwick tree of weights by rank.
class RankWeights {
 public:
  explicit RankWeights(Index rank_count) : tree_(rank_count + 1) {}

  void add(Index rank, double weight) {
    for (Index k = rank + 1; k < std::ssize(tree_); k += k & -k) tree_[k] += weight;
  }
  /// The total weight of the ranks below `rank`.
  [[nodiscard]] double sum_below(Index rank) const {
    double sum = 0;
    for (Index k = rank; k > 0; k -= k & -k) sum += tree_[k];
    return sum;
  }

 private:
  std::vector<double> tree_;
};

struct PairWeights {
  double discordant = 0;
  double total = 0;
};

/// `rows` are one stratum, in the order of sort_within_strata.
void count_pairs(const Response& response, const Indices& rows, const Vector& eta,
                 const Vector& weights, PairWeights& pairs) {
  // Rank 0 has the largest η.
  Indices ranks(rows.size());
  const Indices order = argsort_descending(eta);
  for (Index k = 1; k < eta.size(); ++k)
    ranks[order[k]] = eta[order[k]] == eta[order[k - 1]] ? ranks[order[k - 1]] : k;
  const Indices exits =
      response.start.size() > 0 ? argsort_descending(response.start(rows)) : Indices{};

  RankWeights at_risk(eta.size());
  Index at_risk_count = 0;
  auto exit = exits.begin();
  for (Index begin = 0, end = 0; begin < eta.size(); begin = end) {
    const double time = response.y[rows[begin]];
    Index event_end = begin;
    for (; end < eta.size() && response.y[rows[end]] == time; ++end) {
      if (response.status[rows[end]] > 0) ++event_end;
    }
    for (Index i = event_end; i < end; ++i, ++at_risk_count) at_risk.add(ranks[i], weights[i]);
    for (; exit != exits.end() && response.start[rows[*exit]] >= time; ++exit, --at_risk_count)
      at_risk.add(ranks[*exit], -weights[*exit]);
    for (Index i = begin; i < event_end && at_risk_count > 0; ++i) {
      pairs.discordant +=
          weights[i] * (at_risk.sum_below(ranks[i]) + at_risk.sum_below(ranks[i] + 1)) / 2;
      pairs.total += weights[i] * at_risk.sum_below(eta.size());
    }
    for (Index i = begin; i < event_end; ++i, ++at_risk_count) at_risk.add(ranks[i], weights[i]);
  }
}

}  // namespace

std::optional<double> compute_survival_discordance(const Response& response,
                                                   const HeldOutPredictions& predictions) {
  Vector eta = response.offset;
  eta(predictions.rows) += predictions.eta;
  Vector weights = Vector::Zero(eta.size());
  weights(predictions.rows) = predictions.weights;
  PairWeights pairs;
  for (const Indices& rows : sort_within_strata(response, predictions.rows))
    count_pairs(response, rows, eta(rows), weights(rows), pairs);
  if (!(pairs.total > 0)) return std::nullopt;
  return pairs.discordant / pairs.total;
}

}  // namespace riata
