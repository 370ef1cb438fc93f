#include "jobs/posterior_problem.hpp"

#include "bayes/evidence/space_builder.hpp"
#include "core/checks.hpp"
#include "data/duplicates.hpp"
#include "jobs/diagnostics.hpp"
#include "jobs/dispersion.hpp"

namespace riata {
namespace {

BayesFactorSettings make_settings(const Problem& problem, const PosteriorOptions& options) {
  check_positive("dispersion", options.dispersion.value_or(1));
  check_positive("modelPrior.alpha", options.beta.alpha);
  check_positive("modelPrior.beta", options.beta.beta);
  return {.prior = find_by_name(kCoefficientPriors, options.prior, "prior"),
          .dispersion = options.dispersion.value_or(1),
          .has_known_variance = options.dispersion && problem.family->traits().is_gaussian};
}

std::vector<Diagnostic> diagnose_candidates(const BayesFactorContext& context) {
  std::vector<Diagnostic> diagnostics =
      diagnose_columns(context.problem, context.refitter.null_fit().terms);
  Indices dependent;
  for (Index j = 0; j < context.projection.size(); ++j) {
    if (!context.projection.is_estimable(j)) dependent.push_back(context.candidates()[j]);
  }
  if (!dependent.empty()) {
    diagnostics.push_back({"DEPENDENT_COLUMN",
                           "Left out as linear functions of the forced variables: {columns}.",
                           dependent});
  }
  diagnose_duplicates(context.problem.design, context.candidates(), diagnostics);
  return diagnostics;
}

}  // namespace

PosteriorProblem::PosteriorProblem(const Problem& problem, const PosteriorOptions& options,
                                   const Progress& progress)
    : cancellation_check(make_cancellation_check(progress)),
      analysis(problem, options.evidence, make_settings(problem, options), cancellation_check),
      has_singular_factor(problem.family->traits().is_gaussian && !options.dispersion),
      diagnostics(diagnose_candidates(analysis.context())) {
  const ModelPrior& prior = find_by_name(kModelPriors, options.model_prior, "model prior");
  const Index fixed_rank = analysis.context().refitter.fixed_rank();
  const Index forced_count = fixed_rank - problem.layout.intercept_count;
  check_sample_size(problem, fixed_rank + 2);
  check(analysis.context().projection.null_rss() > 0, "CONSTANT_RESPONSE",
        "The forced variables leave nothing of {y} to explain. Force fewer.");
  check(analysis.space().variable_count() > 0 || forced_count > 0, "NO_CANDIDATES",
        kNoCandidatesMessage);

  auto max_columns = static_cast<Index>(
      std::min(analysis.context().factor.residual_degrees_of_freedom() - 1, 1e6));
  if (!has_singular_factor) {
    const ProblemDimensions dimensions = compute_dimensions(problem, forced_count);
    max_columns = std::min(max_columns, dimensions.max_columns());
    if (!options.dispersion)
      analysis.set_dispersion(estimate_lasso_dispersion(problem, dimensions, cancellation_check));
  }
  analysis.run(max_columns);
  analysis.charge_best_additions();
  set_size_prior(analysis.space(), [&](double size, double count) {
    return prior.log_weight(size, count, options.beta);
  });
}

SamplerOptions PosteriorProblem::get_sampler_options(const PosteriorOptions& options) const {
  SamplerOptions sampler = options.sampler;
  sampler.start = analysis.best_model();
  return sampler;
}

}  // namespace riata
