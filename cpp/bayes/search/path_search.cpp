#include "bayes/search/path_search.hpp"

#include <algorithm>
#include <utility>

#include "bayes/top_models.hpp"

namespace riata {
namespace {

/// A descent starts from each local minimum within this of the best score on the path.
constexpr double kScoreWindow = 20;
/// From this size, a proposal is pruned by its estimated deviance, without a refit.
constexpr Index kMinEstimatedColumnCount = 100;

class PathScorer {
 public:
  PathScorer(BayesFactorContext& context, const ModelSpace& space, StepwiseSearch& search,
             const std::vector<PathProposal>& proposals)
      : context_(context),
        space_(space),
        search_(search),
        proposals_(proposals),
        scores_(Vector::Constant(std::ssize(proposals), kInfinity)),
        prior_scores_(std::ssize(proposals)),
        last_fit_(context.refitter.null_fit()) {
    Indices column_blocks(context.problem.layout.coefficient_count(), -1);
    for (Index block = 0; block < space.block_count(); ++block) {
      for (const Index j : space.blocks[block].columns)
        column_blocks[context.candidates()[j]] = block;
    }
    for (Index i = 0; const PathProposal& proposal : proposals) {
      models_.push_back(add_parents(gather(column_blocks, proposal.columns)));
      columns_.push_back(gather(context.candidates(), space.get_columns(models_.back())));
      prior_scores_[i++] = search.compute_prior_score(models_.back());
    }
  }

  [[nodiscard]] const Indices& model(Index i) const { return models_[i]; }

  Vector score_least_squares() {
    for (Index i = 0; i < scores_.size(); ++i) {
      const bool is_proposed_set = columns_[i].size() == proposals_[i].columns.size();
      scores_[i] = is_proposed_set && proposals_[i].mean_deviance
                       ? compute_score(i, *proposals_[i].mean_deviance)
                       : search_.compute_score(models_[i]);
    }
    return scores_;
  }

  // A refit of the union of several sets bounds the deviance of each. A run of sets that this puts
  // outside the window is pruned, and the run length doubles while that succeeds.
  Vector score_refits(const Progress& progress) {
    for (Index i = 0, run_length = 1; i < scores_.size();) {
      progress(0, 1);
      const bool is_large = std::ssize(columns_[i]) >= kMinEstimatedColumnCount;
      if (can_prune(i, is_large ? proposals_[i].min_mean_deviance : 0)) {
        ++i;
        continue;
      }
      // A union is no cheaper than its largest set, so it ends before those that are large.
      Index end = i + 1;
      while (end < std::min(i + run_length, scores_.size()) &&
             (proposals_[end].min_mean_deviance == 0 ||
              std::ssize(columns_[end]) < kMinEstimatedColumnCount))
        ++end;
      const double mean_deviance = refit_union(i, end);
      if (run_length > 1) {
        while (i < end && can_prune(i, mean_deviance)) ++i;
        run_length = i == end ? 2 * run_length : run_length / 2;
        continue;
      }
      scores_[i] = compute_score(i, mean_deviance);
      best_score_ = std::min(best_score_, scores_[i]);
      if (scores_[i++] > best_score_ + 2 * kScoreWindow) run_length = 2;
    }
    return scores_;
  }

 private:
  /// Sorts `blocks`, removes duplicates and −1, and adds the first block of each missing parent.
  [[nodiscard]] Indices add_parents(Indices blocks) const {
    std::erase(blocks, -1);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      for (const Index parent : space_.variable_of(blocks[i]).parents) {
        if (std::ranges::none_of(blocks,
                                 [&](Index b) { return space_.blocks[b].variable == parent; }))
          blocks.push_back(space_.variables[parent].first_block);
      }
    }
    std::ranges::sort(blocks);
    blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
    return blocks;
  }

  [[nodiscard]] double compute_score(Index i, double mean_deviance) const {
    const double z = context_.compute_statistic(mean_deviance);
    return prior_scores_[i] - 2 * context_.factor(std::ssize(columns_[i]), z).log_factor;
  }

  [[nodiscard]] bool can_prune(Index i, double min_mean_deviance) const {
    return prior_scores_[i] == kInfinity ||
           compute_score(i, min_mean_deviance) > best_score_ + kScoreWindow;
  }

  double refit_union(Index begin, Index end) {
    Indices columns = columns_[begin];
    Index min_size = std::ssize(columns);
    for (Index i = begin + 1; i < end; ++i) {
      append(columns, sorted_difference(columns_[i], columns));
      min_size = std::min(min_size, std::ssize(columns_[i]));
    }
    Refit fit = context_.refitter.fit(columns, last_fit_, min_size);
    const double mean_deviance = fit.mean_deviance;
    if (context_.refitter.is_good_start(fit)) last_fit_ = std::move(fit);
    return mean_deviance;
  }

  BayesFactorContext& context_;
  const ModelSpace& space_;
  StepwiseSearch& search_;
  const std::vector<PathProposal>& proposals_;
  std::vector<Indices> models_;
  std::vector<Indices> columns_;
  Vector scores_;
  Vector prior_scores_;
  double best_score_ = kInfinity;
  Refit last_fit_;
};

bool is_local_minimum(const Vector& scores, Index i) {
  return scores[i] < scores[i - 1] && (i + 1 == scores.size() || scores[i] <= scores[i + 1]);
}

}  // namespace

PathSearchResult search_from_path(BayesFactorContext& context, const ModelSpace& space,
                                  StepwiseSearch& search,
                                  const std::vector<PathProposal>& proposals,
                                  const Progress& progress) {
  PathScorer scorer(context, space, search, proposals);
  PathSearchResult result{.scores = context.is_least_squares ? scorer.score_least_squares()
                                                             : scorer.score_refits(progress)};
  const double max_start_score = result.scores.minCoeff() + kScoreWindow;
  for (const Index i : argsort_descending(-result.scores)) {
    if (i > 0 && !(is_local_minimum(result.scores, i) && result.scores[i] <= max_start_score))
      continue;
    ScoredModel end = search.descend(scorer.model(i));
    if (end.score <
        result.best.score - (context.is_least_squares ? kLogWeightTolerance : kRefitTolerance)) {
      result.best = std::move(end);
      result.start = i;
    }
  }
  return result;
}

}  // namespace riata
