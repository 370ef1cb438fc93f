// The step of EvidenceAnalysis that estimates a random effect. A noise column that varies between
// the groups would absorb part of it and so confirm itself. The effect is therefore estimated under
// the confirmed blocks alone: those that stay decisive when it is estimated again without them.
// A GLM is linearized at their refit, which makes the whitened problem one step of GEE.
#include <algorithm>
#include <cmath>

#include "bayes/evidence/analysis.hpp"

namespace riata {

double EvidenceAnalysis::count_observations() const {
  const Vector& frequencies = problem_.options.frequencies;
  return frequencies.size() > 0 ? frequencies.sum() : to_double(problem_.weights.row_count());
}

double EvidenceAnalysis::compute_noise_factor() const {
  if (!random_effect_) return 1;
  // The ρ of a random walk is near 1, where γ far exceeds the variance within the observed period.
  const double group_count = problem_.options.row_groups.counts.sum();
  const double observed_fraction =
      std::min(group_count * (1 - random_effect_->correlation) / 3, 1.0);
  return 1 +
         random_effect_->variance_ratio * observed_fraction * group_count / count_observations();
}

DependenceEstimator EvidenceAnalysis::estimate_dependence(const Indices& model,
                                                          WorkingModel& working) {
  const Problem& problem = context_->problem;
  Refitter& refitter = context_->refitter;
  const Indices columns = gather(context_->candidates(), space_.get_columns(model));
  working = context_->linearize(problem.family->traits().is_gaussian
                                    ? refitter.null_fit()
                                    : refitter.fit(columns, refitter.null_fit()));
  Indices terms = refitter.null_fit().terms;
  append(terms, columns);
  return {problem.design, terms, working, problem_.options.row_groups,
          count_observations() * to_double(problem.layout.predictor_count)};
}

bool EvidenceAnalysis::varies_between_groups(Index block) const {
  constexpr double kMinBetweenFraction = 0.3;
  const Problem& problem = context_->problem;
  const RowGroups& groups = problem_.options.row_groups;
  // With fewer than two rows per time point, every column varies mostly between the points.
  if (groups.is_time && 2 * groups.group_count() > problem.weights.row_count()) return false;
  return std::ranges::any_of(space_.blocks[block].columns, [&](Index j) {
    return compute_between_fraction(problem.design.source(),
                                    context_->candidates()[j] / problem.layout.predictor_count,
                                    problem.weights.normalized(), groups) > kMinBetweenFraction;
  });
}

Indices EvidenceAnalysis::find_confirmed_blocks(const Indices& model) {
  const double min_statistic = 6 + 2 * std::log(to_double(space_.source_variable_count));
  WorkingModel working;
  DependenceEstimator estimator = estimate_dependence(model, working);
  Indices confirmed = model;
  for (Index i = 0; i < std::ssize(model); ++i) {
    const Index variable = space_.blocks[model[i]].variable;
    if (i > 0 && space_.blocks[model[i - 1]].variable == variable) continue;
    if (!problem_.options.row_groups.is_time && !varies_between_groups(model[i])) continue;
    Indices tested = model;
    std::erase_if(tested, [&](Index block) {
      return space_.blocks[block].variable != variable &&
             !std::ranges::contains(space_.variable_of(block).parents, variable);
    });
    const Indices columns = gather(context_->candidates(), space_.get_columns(tested));
    if (estimator.compute_likelihood_ratio(columns) <
        min_statistic + 2 * to_double(std::ssize(columns)))
      confirmed = sorted_difference(confirmed, tested);
  }
  return confirmed;
}

void EvidenceAnalysis::fit_random_effect(Indices confirmed) {
  constexpr int kMaxRounds = 6;
  // Likelihood ratios against independence. Time has two parameters, and is often a mere label.
  const double min_statistic = problem_.options.row_groups.is_time ? 10 : 2;
  for (int round = 0; round < kMaxRounds; ++round) {
    progress_(0, 1);
    confirmed_blocks_ = confirmed;
    WorkingModel working;
    const DependenceEstimator estimator = estimate_dependence(confirmed, working);
    if (estimator.dependence_statistic() > min_statistic) {
      random_effect_ = estimator.effect();
      auto whitening =
          std::make_shared<const Whitening>(*working.whitening, estimator.basis(), *random_effect_);
      reweighted_model_ = {whitening, whitening->apply_to_weighted(
                                          working.whitening->apply_transpose(working.response))};
    } else if (random_effect_) {
      random_effect_.reset();
      reweighted_model_.reset();
    } else {
      return;
    }
    rebuild_context();
    rebuild_search();
    search_from(search_->compute_prior_score(confirmed) < kInfinity ? confirmed : Indices{});

    // A block that loses its confirmation does not regain it, so the rounds cannot cycle.
    Indices next = sorted_difference(find_confirmed_blocks(best_.blocks), withdrawn_blocks_);
    if (next == confirmed) return;
    if (round > 0) append(withdrawn_blocks_, sorted_difference(confirmed, next));
    confirmed = std::move(next);
  }
}

// A cost would let other columns replace the block under a random effect that is too small for
// them.
bool EvidenceAnalysis::withdraw_confirmations(const std::vector<Charge>& charges) {
  Indices withdrawn;
  for (const Charge& charge : charges) {
    if (random_effect_ && std::ranges::contains(confirmed_blocks_, charge.block) &&
        varies_between_groups(charge.block))
      withdrawn.push_back(charge.block);
  }
  if (withdrawn.empty()) return false;
  append(withdrawn_blocks_, sorted_difference(withdrawn, withdrawn_blocks_));
  fit_random_effect(sorted_difference(confirmed_blocks_, withdrawn));
  return true;
}

}  // namespace riata
