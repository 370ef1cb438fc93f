// The step of EvidenceAnalysis that turns design effects into costs. A block's cost is its
// likelihood ratio statistic minus the part that the jackknife supports. Costs only rise.
#include <algorithm>

#include "bayes/evidence/analysis.hpp"

namespace riata {
namespace {

/// A block that lowers the score by more than this after its cost is not charged. The costs of
/// several strong blocks would otherwise exceed their joint gain.
constexpr double kDecisiveMargin = 10;
constexpr double kMinCostIncrease = 0.5;

}  // namespace

std::optional<DesignEffectTest> EvidenceAnalysis::make_design_effect_test(
    const ModelCheck& check) const {
  const RowGroups& groups = problem_.options.row_groups;
  const bool tests_units = !groups.empty() && (!groups.is_time || random_effect_);
  if (options_.is_classical && !tests_units) return std::nullopt;
  return DesignEffectTest(check, !options_.is_classical,
                          tests_units
                              ? groups.make_independent_units().stack(problem_.design.stack_count())
                              : RowGroups{});
}

std::vector<EvidenceAnalysis::Charge> EvidenceAnalysis::find_charges(const Indices& model,
                                                                     const Indices& tested) {
  if (tested.empty() || (options_.is_classical && problem_.options.row_groups.empty())) return {};
  const ModelCheck& check = check_model(model);
  const std::optional<DesignEffectTest> test = make_design_effect_test(check);
  Scorer& scorer = visit(model);
  std::vector<Charge> charges;
  for (const Index block : tested) {
    progress_(0, 1);
    // A parent is tested once no child needs it.
    if (!test || !scorer.state().can_flip(block)) continue;
    const Indices columns = check.get_columns(block);
    const std::vector<DesignEffect> effects = test->find_effects(columns);
    if (effects.empty()) continue;
    double gain = scorer.compute_likelihood_ratio();
    double margin = 2 * scorer.compute_log_weight();
    scorer.flip(block);
    gain -= scorer.compute_likelihood_ratio();
    margin -= 2 * scorer.compute_log_weight();
    scorer.flip(block);

    const double wald_statistic =
        context_->factor.has_unknown_variance() ? test->compute_wald_statistic(columns) : gain;
    const DesignEffect& effect = *std::ranges::min_element(
        effects, {}, [&](const DesignEffect& other) { return other.discount(wald_statistic); });
    const double cost = gain - effect.discount(wald_statistic);
    const double increase = cost - space_.blocks[block].cost;
    if (increase > kMinCostIncrease && margin - increase <= kDecisiveMargin)
      charges.push_back({block, cost, margin - increase, effect});
  }
  return charges;
}

void EvidenceAnalysis::apply_charge(const Charge& charge) {
  space_.blocks[charge.block].cost = charge.cost;
  charged_blocks_.insert_or_assign(charge.block, charge.effect);
}

// The weakest blocks go first, since their removal changes the residuals of the others.
void EvidenceAnalysis::charge_best_model() {
  constexpr int kMaxRounds = 100;
  for (int round = 0; round < kMaxRounds; ++round) {
    const std::vector<Charge> charges = find_charges(best_.blocks, best_.blocks);
    if (charges.empty()) return;
    if (withdraw_confirmations(charges)) continue;
    Vector negated_margins(std::ssize(charges));
    for (Index i = 0; const Charge& charge : charges) negated_margins[i++] = -charge.margin;
    Indices weakest = argsort_descending(negated_margins);
    weakest.resize((weakest.size() + 3) / 4);
    for (const Index i : weakest) apply_charge(charges[i]);
    search_->restart();
    best_ = search_->descend(best_.blocks);
  }
}

void EvidenceAnalysis::charge_best_additions() {
  constexpr double kMaxScoreIncrease = 3;
  constexpr Index kMaxAdditions = 4;
  if (options_.is_classical && problem_.options.row_groups.empty()) return;
  Indices additions;
  const double max_score = best_.score + kMaxScoreIncrease;
  for (const auto& move : search_->propose_moves(best_.blocks, max_score, kMaxAdditions)) {
    const bool is_addition =
        move.flips.size() == 1 && !std::ranges::contains(best_.blocks, move.flips[0]);
    if (is_addition && move.approximate_score < max_score) additions.push_back(move.flips[0]);
  }
  charge_model(best_.blocks, additions);
}

bool EvidenceAnalysis::charge_model(const Indices& model, const Indices& additions) {
  std::vector<Charge> charges = find_charges(model, model);
  for (const Index block : additions) {
    const Indices larger = StepwiseSearch::apply_flips(model, {block});
    if (search_->compute_prior_score(larger) < kInfinity)
      std::ranges::move(find_charges(larger, {block}), std::back_inserter(charges));
  }
  for (const Charge& charge : charges) apply_charge(charge);
  if (!charges.empty()) search_->restart();
  return !charges.empty();
}

}  // namespace riata
