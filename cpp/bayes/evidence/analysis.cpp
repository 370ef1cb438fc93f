#include "bayes/evidence/analysis.hpp"

#include <algorithm>
#include <utility>

#include "bayes/evidence/screening.hpp"
#include "bayes/evidence/space_builder.hpp"
#include "bayes/priors/model_prior.hpp"

namespace riata {

EvidenceAnalysis::EvidenceAnalysis(const Problem& problem, const EvidenceOptions& options,
                                   const BayesFactorSettings& settings, const Progress& progress)
    : problem_(problem), options_(options), settings_(settings), progress_(progress) {
  if (options.is_classical) settings_.refit_prior = RefitPrior::kNone;
  rebuild_context();
  space_ = make_model_space(*context_, options);
  set_size_prior(space_, [](double size, double count) { return -log_model_count(size, count); });
}

void EvidenceAnalysis::set_dispersion(double dispersion) {
  settings_.dispersion = context_->dispersion = dispersion;
}

void EvidenceAnalysis::rebuild_context() {
  check_.reset();
  search_.reset();
  context_ = std::make_unique<BayesFactorContext>(extended_problem_ ? *extended_problem_ : problem_,
                                                  settings_, reweighted_model_);
}

void EvidenceAnalysis::rebuild_search() {
  space_.column_limit = std::min(max_columns_, context_->projection.size());
  search_ = std::make_unique<StepwiseSearch>(*context_, space_, progress_);
}

void EvidenceAnalysis::search_from(const Indices& start) {
  best_ = search_->descend(start);
  ScoredModel from_null = search_->descend({});
  if (from_null.score < best_.score) best_ = std::move(from_null);
}

const ModelCheck& EvidenceAnalysis::check_model(const Indices& model) {
  if (!check_ || check_->blocks != model) {
    check_.reset();
    check_ = std::make_unique<ModelCheck>(*context_, visit(model));
  }
  return *check_;
}

PathSearchResult EvidenceAnalysis::search_roughly(Index max_columns,
                                                  const std::vector<PathProposal>& proposals) {
  constexpr int kMaxScreeningRounds = 4;
  max_columns_ = max_columns;
  rebuild_search();
  PathSearchResult result =
      proposals.empty() ? PathSearchResult{search_->descend({})}
                        : search_from_path(*context_, space_, *search_, proposals, progress_);
  best_ = result.best;
  independent_model_ = best_.blocks;
  if (context_->projection.null_rss() == 0) return result;

  const bool has_groups = !problem_.options.row_groups.empty();
  if (has_groups) {
    Indices within_groups = best_.blocks;
    std::erase_if(within_groups, [&](Index block) { return varies_between_groups(block); });
    fit_random_effect(within_groups);
  }
  fit_variance_function();
  for (int round = 0; round < kMaxScreeningRounds; ++round) {
    const Indices previous = best_.blocks;
    if (!add_derived_terms() || best_.blocks == previous) break;
    if (random_effect_) fit_random_effect(find_confirmed_blocks(best_.blocks));
    fit_variance_function();
  }
  result.best = best_;
  return result;
}

PathSearchResult EvidenceAnalysis::run(Index max_columns,
                                       const std::vector<PathProposal>& proposals) {
  PathSearchResult result = search_roughly(max_columns, proposals);
  if (context_->projection.null_rss() == 0) return result;
  if (!options_.is_classical) best_ = search_->explore(best_);
  charge_best_model();
  result.best = best_;
  return result;
}

bool EvidenceAnalysis::add_derived_terms() {
  const bool finds_curves = options_.finds_curves.value_or(!options_.is_classical);
  const ModelState& state = visit(best_.blocks).state();
  if (!(finds_curves || options_.finds_interactions) || state.column_count() >= max_columns_)
    return false;
  const ModelCheck& check = check_model(best_.blocks);
  const DerivedTermScreen screen(check, visit(best_.blocks), options_, derived_terms_);
  std::vector<DerivedTerm> terms = finds_curves ? screen.find_curves() : std::vector<DerivedTerm>{};
  if (options_.finds_interactions)
    std::ranges::move(screen.find_products(), std::back_inserter(terms));
  if (terms.empty()) return false;

  for (DerivedTerm& term : terms) {
    const Index index = std::ssize(derived_terms_);
    Variable& variable = space_.add_variable(index);
    variable.is_pooled = false;
    variable.log_odds = get_derived_log_odds(term.kind);
    Indices block_columns = make_index_range(problem_.layout.predictor_count);
    for (Index& j : block_columns)
      j += problem_.layout.candidate_count() + index * problem_.layout.predictor_count;
    space_.add_block(std::move(block_columns));
    for (const Index column : term.columns) {
      if (const Index block = screen.find_block(column); block >= 0)
        space_.add_parent(space_.variable_count() - 1, space_.blocks[block].variable);
    }
    derived_terms_.push_back(std::move(term));
  }
  RawMatrix columns(problem_.weights.row_count(), std::ssize(derived_terms_));
  for (Index j = 0; const DerivedTerm& term : derived_terms_)
    columns.column(j++) = evaluate_derived_term(problem_.design.source(), term);
  extended_problem_ = std::make_unique<Problem>(problem_, std::move(columns));
  rebuild_context();
  rebuild_search();
  best_ = search_->descend(best_.blocks);
  return true;
}

}  // namespace riata
