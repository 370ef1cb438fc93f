#include "jobs/bayes_factor_choice.hpp"

#include "jobs/diagnostics.hpp"

namespace riata {
namespace {

/// Consecutive models with equal columns share a proposal. `indices` receives each model's.
std::vector<PathProposal> list_proposals(const Problem& problem, const Path& path,
                                         Indices& indices) {
  std::vector<PathProposal> proposals;
  for (const ModelStatistics& model : path.models) {
    const PathPoint& point = path.points[model.point_index];
    PathProposal proposal;
    if (const double n = problem.weights.sample_size(); problem.penalty->traits().is_lasso) {
      // One Newton step underestimates the decrease: by half, for a level that separates.
      constexpr double kMaxDecreaseRatio = 2;
      proposal.mean_deviance = model.refit_residual / n;
      proposal.min_mean_deviance =
          std::max(model.deviance - kMaxDecreaseRatio * model.refit_decrease, 0.0) / n;
    }
    for (Index i = 0; i < point.values.size(); ++i) {
      if (point.values[i] != 0 &&
          std::ranges::binary_search(problem.layout.candidates, point.terms[i]))
        proposal.columns.push_back(point.terms[i]);
    }
    if (proposals.empty() || proposal.columns != proposals.back().columns)
      proposals.push_back(std::move(proposal));
    indices.push_back(std::ssize(proposals) - 1);
  }
  return proposals;
}

}  // namespace

BayesFactorChoice choose_by_bayes_factor(const Problem& problem, const Path* path,
                                         const BayesFactorRequest& request,
                                         const Progress& progress) {
  EvidenceAnalysis analysis(problem, request.options, {.dispersion = request.dispersion}, progress);
  if (path == nullptr && problem.options.row_groups.empty()) {
    const Indices model = analysis.search_roughly(request.dimensions.max_columns()).best.blocks;
    return {.report = {.outlier_rows = find_model_outliers(analysis, model)}};
  }
  Indices proposal_indices;
  const PathSearchResult search =
      analysis.run(request.dimensions.max_columns(),
                   path != nullptr ? list_proposals(problem, *path, proposal_indices)
                                   : std::vector<PathProposal>{});
  const Indices& model = search.best.blocks;
  Vector coefficients = analysis.visit(model).compute_coefficients(analysis.context());
  if (!request.is_reported) project_derived_terms(analysis, coefficients);

  BayesFactorChoice choice{.report = make_report(analysis, coefficients, &model)};
  if (request.is_reported) {
    choice.report.outlier_rows = find_model_outliers(analysis, model);
    add_model_diagnostics(analysis, model, choice.report);
    if (const auto separation = find_model_separation(analysis, model))
      choice.report.diagnostics.push_back(make_separation_diagnostic(*separation));
  }
  if (path == nullptr) return choice;
  choice.scores.setConstant(std::ssize(path->points), kInfinity);
  for (Index i = 0; const ModelStatistics& scored : path->models)
    choice.scores[scored.point_index] = search.scores[proposal_indices[i++]];
  const auto start = std::ranges::find(proposal_indices, search.start);
  choice.start_index = path->models[start - proposal_indices.begin()].point_index;
  return choice;
}

}  // namespace riata
