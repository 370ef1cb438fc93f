#include "bayes/sampler/chain_set.hpp"

#include <algorithm>
#include <cmath>

namespace riata {
namespace {

constexpr Index kBurnInSweeps = 100;
/// In multiply-adds, not in seconds, so that a result never depends on the machine.
constexpr double kWorkBudget = 1e11;

}  // namespace

ChainSet::ChainSet(BayesFactorContext& context, const ModelSpace& space,
                   const SamplerOptions& options, const Progress& progress)
    : context_(context),
      progress_(progress),
      initial_work_(context.total_work()),
      surrogate_(context.is_least_squares || !options.allows_surrogate
                     ? nullptr
                     : Surrogate::try_create(context, space, options.start, options.seed,
                                             make_cancellation_check(progress))),
      discarded_(Vector::Zero(space.block_count())) {
  if (surrogate_ && !options.sweeps) sweeps_per_draw_ = surrogate_->sweeps_per_draw();
  const ScorerFactory make_scorer = surrogate_
                                        ? make_scorers(surrogate_->context(), surrogate_->space())
                                        : make_scorers(context, space);
  const Index max_size = std::min<Index>({space.block_count(), space.column_limit, 20});
  for (Index i = 0; i < options.chains; ++i) {
    Chain& chain = chains_.emplace_back(make_scorer(), Random(options.seed, StreamId::kChain, i));
    if (i == 0) chain.scorer().set_model(options.start);
    chain.add_random_blocks(max_size * i / std::max<Index>(options.chains - 1, 1));
  }
  for (; burn_in_sweep_count_ < kBurnInSweeps && (options.sweeps || used_budget_fraction() < 0.25);
       ++burn_in_sweep_count_) {
    for (Index i = 0; i < size(); ++i) run_sweep(i, {discarded_, nullptr, 0});
  }
}

double ChainSet::burn_in_fraction() const {
  return to_double(burn_in_sweep_count_) / kBurnInSweeps;
}

double ChainSet::used_budget_fraction() const {
  const double surrogate_work = surrogate_ ? surrogate_->context().total_work() : 0;
  return (block_visit_count_ * kWorkPerBlockVisit + context_.total_work() + surrogate_work -
          initial_work_) /
         kWorkBudget;
}

void ChainSet::run_sweep(Index i, const SweepObserver& observer) {
  constexpr double kBudgetFractionPerReport = 1e-4;
  chains_[i].run_sweep(observer);
  block_visit_count_ += to_double(discarded_.size());
  if (used_budget_fraction() > reported_fraction_ + kBudgetFractionPerReport) {
    reported_fraction_ = used_budget_fraction();
    progress_(static_cast<Index>(999 * std::min(completed_fraction, 1.0)), 1000);
  }
}

ChainSet::Draw ChainSet::draw(Index i, const SweepObserver& observer) {
  constexpr double kMaxLogRatio = 200;
  for (Index sweep = 0; sweep < sweeps_per_draw_; ++sweep) run_sweep(i, observer);
  Scorer& scorer = chains_[i].scorer();
  return {scorer, surrogate_ ? std::exp(std::clamp(surrogate_->compute_log_ratio(scorer),
                                                   -kMaxLogRatio, kMaxLogRatio))
                             : 1};
}

}  // namespace riata
