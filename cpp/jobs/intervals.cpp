#include "jobs/intervals.hpp"

#include <algorithm>
#include <map>

#include "bayes/evidence/report.hpp"
#include "bayes/intervals.hpp"
#include "core/checks.hpp"

namespace riata {
namespace {

/// The blocks in at least a fifth of the draws, if they form a valid model.
Indices find_common_model(const ModelSpace& space, const std::vector<Indices>& draws) {
  std::map<Index, std::size_t> counts;
  for (const Indices& model : draws) {
    for (const Index block : model) ++counts[block];
  }
  ModelState state(space);
  for (const auto& [block, count] : counts) {
    if (5 * count >= draws.size() && state.can_flip(block)) state.flip(block);
  }
  return sorted_difference(state.blocks(), {});
}

CoefficientMixture make_mixture(PosteriorProblem& prepared, const PosteriorOptions& options) {
  constexpr Index kDrawCount = 4000;
  EvidenceAnalysis& analysis = prepared.analysis;
  BayesFactorContext& context = analysis.context();
  const ModelSpace& space = analysis.space();
  const std::vector<Indices> draws =
      space.block_count() == 0 ? std::vector<Indices>(1)
                               : draw_models(context, space, prepared.get_sampler_options(options),
                                             kDrawCount, prepared.cancellation_check);
  const Vector variance_ratios = compute_variance_ratios(analysis, find_common_model(space, draws));
  const BayesFactor& factor = context.factor;
  return {analysis.visit({}), draws, variance_ratios,
          factor.has_unknown_variance() ? factor.residual_degrees_of_freedom() : kInfinity,
          prepared.cancellation_check};
}

}  // namespace

Vector compute_intervals(const Problem& problem, const PosteriorOptions& options,
                         const IntervalRequest& request, const Progress& progress) {
  check_option(request.level > 0 && request.level <= 0.9999, "level", request.level,
               "above 0 and at most 0.9999");
  PosteriorProblem prepared(problem, options, progress);
  for (Index b = 0; b < request.costs.size(); ++b)
    prepared.analysis.space().blocks[b].cost = request.costs[b];
  const CoefficientMixture mixture = make_mixture(prepared, options);
  const Problem& extended = prepared.analysis.context().problem;
  const Matrix& design = extended.design;
  const double noise_factor = request.adds_noise ? prepared.analysis.compute_noise_factor() : 0;
  Indices positions(extended.layout.coefficient_count(), -1);
  Vector shifts(std::ssize(mixture.terms()));
  for (Index i = 0; const Index term : mixture.terms()) {
    shifts[i] = design.shift(term);
    positions[term] = i++;
  }

  const Index count = std::ssize(request.row_pointers) - 1;
  Vector limits = Vector::Zero(2 * count);
  for (Index row = 0; row < count; ++row) {
    if (row % 256 == 0) progress(row, count);
    Vector x = Vector::Zero(shifts.size());
    Vector intercept_weights = Vector::Zero(design.predictor_count());
    for (Index i = request.row_pointers[row]; i < request.row_pointers[row + 1]; ++i) {
      const Index term = request.terms[i];
      if (extended.layout.is_intercept(term))
        intercept_weights[term - extended.layout.intercept_index()] = request.values[i];
      if (positions[term] >= 0) x[positions[term]] += request.values[i] / design.scale(term);
    }
    for (Index i = 0; i < x.size(); ++i)
      x[i] -= intercept_weights[mixture.terms()[i] % design.predictor_count()] * shifts[i];
    // Only a family with one predictor has a null intercept.
    const double intercept_weight = intercept_weights.lpNorm<1>();
    if (intercept_weight == 0 && x.isZero(0)) continue;
    const auto [lower, upper] =
        intercept_weight == 0 ? mixture.compute_contrast_interval(x, request.level)
                              : mixture.compute_prediction_interval(x, request.level, noise_factor);
    limits[2 * row] = lower + intercept_weight * extended.family->null_intercept();
    limits[2 * row + 1] = upper + intercept_weight * extended.family->null_intercept();
  }
  return limits;
}

}  // namespace riata
