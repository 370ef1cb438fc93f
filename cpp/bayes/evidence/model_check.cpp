#include "bayes/evidence/model_check.hpp"

#include <algorithm>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

Indices list_terms(const BayesFactorContext& context, const ModelSpace& space,
                   const Indices& blocks) {
  Indices terms = context.refitter.null_fit().terms;
  append(terms, gather(context.candidates(), space.get_columns(blocks)));
  return terms;
}

/// Moves the columns of each variable with very many of them into the offset, which bounds the
/// cost.
LinearFit fit_with_level_offset(ModelCheck& check, const ModelState& state) {
  constexpr Index kMaxColumns = 150;
  constexpr Index kMaxVariableColumns = 32;
  const Matrix& design = check.context.problem.design;
  Indices kept = check.blocks;
  std::erase_if(kept, [&](Index block) {
    const Index column_count =
        state.count_blocks(check.space.blocks[block].variable) * check.space.width(block);
    return state.column_count() > kMaxColumns && column_count > kMaxVariableColumns;
  });
  const Indices offset_columns = gather(
      check.context.candidates(), check.space.get_columns(sorted_difference(check.blocks, kept)));
  if (!offset_columns.empty()) {
    check.working_model.response -= check.working_model.whitening->apply(
        design.multiply(offset_columns, check.coefficients(offset_columns)));
  }
  return {design, list_terms(check.context, check.space, kept), check.working_model};
}

}  // namespace

ModelCheck::ModelCheck(const BayesFactorContext& source_context, Scorer& scorer)
    : context(source_context),
      space(scorer.state().space()),
      blocks(sorted_difference(scorer.state().blocks(), {})),
      coefficients(scorer.compute_coefficients(context)),
      working_model(scorer.get_working_model()),
      fit(fit_with_level_offset(*this, scorer.state())),
      variance(context.dispersion / context.problem.weights.sample_size()) {
  const Indices terms = list_terms(context, space, blocks);
  predictor = context.problem.design.multiply(terms, coefficients(terms));
  if (!context.factor.has_unknown_variance()) return;
  const double degrees_of_freedom =
      context.factor.residual_degrees_of_freedom() - to_double(scorer.state().column_count());
  variance =
      std::max(dot(fit.residual(), fit.residual()), kMinRssRatio * context.projection.null_rss()) /
      std::max(degrees_of_freedom, 1.0);
}

}  // namespace riata
