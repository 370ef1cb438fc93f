// Finds the best model and adapts the model space to the data, for `bayesFactor` and `posterior`:
//
//   1. search with independent rows and linear terms;
//   2. if the rows have groups, estimate a random effect and search the whitened problem;
//      otherwise, for overdispersed counts, do the same with a variance function;
//   3. add the curves and products that the residuals support;
//   4. charge each block the evidence that the jackknife does not confirm.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "bayes/evidence/dependence.hpp"
#include "bayes/evidence/derived_terms.hpp"
#include "bayes/evidence/design_effects.hpp"
#include "bayes/evidence/options.hpp"
#include "bayes/search/path_search.hpp"
#include "core/diagnostic.hpp"

namespace riata {

class EvidenceAnalysis {
 public:
  /// `problem`, `options` and `progress` must outlive this object.
  EvidenceAnalysis(const Problem& problem, const EvidenceOptions& options,
                   const BayesFactorSettings& settings, const Progress& progress);

  void set_dispersion(double dispersion);
  /// Searches the models of at most `max_columns` columns, from the `proposals` of a path if there
  /// are any. The size prior is 1 / C(p, min(s, p/2)), which never favors the full model.
  PathSearchResult run(Index max_columns, const std::vector<PathProposal>& proposals = {});
  /// The first steps of run, which suffice to find outliers among independent rows.
  PathSearchResult search_roughly(Index max_columns,
                                  const std::vector<PathProposal>& proposals = {});
  /// Charges the most probable blocks outside the best model.
  void charge_best_additions();
  /// Charges the blocks of `model` and each of `additions`, and returns whether a cost rose.
  bool charge_model(const Indices& model, const Indices& additions);

  /// The problem is that of context(): the original columns, then those of derived_terms().
  [[nodiscard]] BayesFactorContext& context() { return *context_; }
  [[nodiscard]] ModelSpace& space() { return space_; }
  [[nodiscard]] const EvidenceOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<DerivedTerm>& derived_terms() const { return derived_terms_; }
  [[nodiscard]] const Indices& best_model() const { return best_.blocks; }
  /// Whether a random effect or a variance function has changed the weights of the rows.
  [[nodiscard]] bool is_reweighted() const { return reweighted_model_.has_value(); }
  /// Absent if the rows are treated as independent.
  [[nodiscard]] const std::optional<RandomEffect>& random_effect() const { return random_effect_; }
  /// The variance of a new observation, divided by the noise variance of the whitened problem.
  [[nodiscard]] double compute_noise_factor() const;
  Scorer& visit(const Indices& model) { return search_->visit(model); }
  const ModelCheck& check_model(const Indices& model);
  /// Absent if the options ask for no test.
  [[nodiscard]] std::optional<DesignEffectTest> make_design_effect_test(
      const ModelCheck& check) const;

  /// The blocks that were chosen before any reweighting.
  [[nodiscard]] const Indices& independent_model() const { return independent_model_; }
  /// The design effect of each block that has a cost.
  [[nodiscard]] const std::map<Index, DesignEffect>& charged_blocks() const {
    return charged_blocks_;
  }

 private:
  struct Charge {
    Index block;
    double cost;
    /// The block's decrease of the score, after this cost.
    double margin;
    DesignEffect effect;
  };

  void rebuild_context();
  void rebuild_search();
  void search_from(const Indices& start);

  [[nodiscard]] double count_observations() const;
  [[nodiscard]] DependenceEstimator estimate_dependence(const Indices& model,
                                                        WorkingModel& working);
  [[nodiscard]] bool varies_between_groups(Index block) const;
  [[nodiscard]] Indices find_confirmed_blocks(const Indices& model);
  void fit_random_effect(Indices confirmed);
  bool withdraw_confirmations(const std::vector<Charge>& charges);
  void fit_variance_function();

  bool add_derived_terms();

  std::vector<Charge> find_charges(const Indices& model, const Indices& tested);
  void apply_charge(const Charge& charge);
  void charge_best_model();

  const Problem& problem_;
  const EvidenceOptions& options_;
  BayesFactorSettings settings_;
  const Progress& progress_;
  Index max_columns_ = 0;
  std::vector<DerivedTerm> derived_terms_;
  std::unique_ptr<Problem> extended_problem_;
  std::optional<RandomEffect> random_effect_;
  std::optional<WorkingModel> reweighted_model_;
  std::unique_ptr<BayesFactorContext> context_;
  ModelSpace space_;
  std::unique_ptr<StepwiseSearch> search_;
  std::unique_ptr<ModelCheck> check_;
  ScoredModel best_;
  Indices independent_model_;
  /// The blocks under which the random effect was estimated, and those that may not be again.
  Indices confirmed_blocks_;
  Indices withdrawn_blocks_;
  std::map<Index, DesignEffect> charged_blocks_;
};

}  // namespace riata
