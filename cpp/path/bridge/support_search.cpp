#include "path/bridge/support_search.hpp"

#include <algorithm>
#include <utility>

namespace riata {
namespace {

/// How many of the best-ranked terms are tried for adding or removing, and for swapping.
constexpr Index kMaxSingleMoves = 10;
constexpr Index kMaxSwapTerms = 3;

class SupportSearch {
 public:
  SupportSearch(const Problem& problem, LocalSolver& solver, const BridgeFit& start, double lambda)
      : problem_(problem),
        solver_(solver),
        lambda_(lambda),
        best_(solver.minimize(start, lambda)) {}

  BridgeFit enumerate() {
    const Indices& candidates = problem_.layout.candidates;
    for (Index mask = 0; mask < Index{1} << candidates.size(); ++mask) {
      Indices support;
      for (Index j = 0; j < std::ssize(candidates); ++j) {
        if ((mask >> j & 1) != 0) support.push_back(candidates[j]);
      }
      try_support(solver_.null_fit(), support, {});
    }
    return best_;
  }

  BridgeFit search_locally(const Progress& progress) {
    keep_if_better(solver_.minimize(solver_.null_fit(), lambda_));
    for (double previous_objective = kInfinity; best_.objective < previous_objective;) {
      progress(0, 1);
      previous_objective = best_.objective;
      try_neighbors(BridgeFit(best_));
    }
    return best_;
  }

 private:
  void keep_if_better(BridgeFit fit) {
    if (fit.is_better_than(best_)) best_ = std::move(fit);
  }

  /// Two unpenalized Newton steps come first, which move the start away from the local minimum at
  /// 0.
  void try_support(const BridgeFit& base, const Indices& added, const Indices& removed) {
    Indices positions = make_index_range(base.values.size());
    std::erase_if(positions,
                  [&](Index i) { return std::ranges::contains(removed, base.terms[i]); });
    BridgeFit fit{gather(base.terms, positions), base.values(positions)};
    append(fit.terms, added);
    resize(fit.values, std::ssize(fit.terms));
    keep_if_better(solver_.minimize(solver_.minimize(std::move(fit), 0, 2), lambda_));
  }

  /// The inactive terms with the largest score statistics.
  Indices rank_additions(const BridgeFit& fit) {
    const auto [negative_gradient, hessian_diagonal] = solver_.compute_candidate_derivatives(fit);
    const Vector scores =
        negative_gradient.cwiseAbs2().cwiseQuotient(hessian_diagonal.cwiseMax(1e-300));
    Indices terms = gather(problem_.layout.candidates, argsort_descending(scores));
    std::erase_if(terms, [&](Index j) { return std::ranges::contains(fit.terms, j); });
    const Index capacity = std::max<Index>(problem_.design.row_count() - fit.values.size(), 0);
    terms.resize(std::min({std::ssize(terms), kMaxSingleMoves, capacity}));
    return terms;
  }

  /// The penalized terms with the smallest coefficients.
  [[nodiscard]] Indices rank_removals(const BridgeFit& fit) const {
    const Index first = std::ssize(solver_.null_fit().terms);
    Indices terms = argsort_descending(-fit.values.tail(fit.values.size() - first).cwiseAbs());
    terms.resize(std::min(std::ssize(terms), kMaxSingleMoves));
    for (Index& term : terms) term = fit.terms[first + term];
    return terms;
  }

  void try_neighbors(const BridgeFit& current) {
    const Indices additions = rank_additions(current);
    const Indices removals = rank_removals(current);
    for (const Index term : additions) try_support(current, {term}, {});
    for (const Index term : removals) try_support(current, {}, {term});
    if (best_.objective < current.objective) return;

    const bool is_cheap = problem_.family->traits().has_quadratic_loss &&
                          problem_.layout.candidate_count() <= 2 * kMaxSingleMoves;
    const Index swap_count = is_cheap ? kMaxSingleMoves : kMaxSwapTerms;
    for (Index i = 0; i < std::min(std::ssize(additions), swap_count); ++i) {
      for (Index j = 0; j < std::min(std::ssize(removals), swap_count); ++j)
        try_support(current, {additions[i]}, {removals[j]});
    }
    if (additions.size() > 1) try_support(current, additions, {});
  }

  const Problem& problem_;
  LocalSolver& solver_;
  double lambda_;
  BridgeFit best_;
};

}  // namespace

BridgeFit search_supports(const Problem& problem, LocalSolver& solver, const BridgeFit& start,
                          double lambda, const Progress& progress) {
  const Index max_enumerated_count = problem.family->traits().has_quadratic_loss ? 10 : 7;
  SupportSearch search(problem, solver, start, lambda);
  return problem.layout.candidate_count() <= max_enumerated_count ? search.enumerate()
                                                                  : search.search_locally(progress);
}

}  // namespace riata
