#include "bayes/evidence/report.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "bayes/evidence/outliers.hpp"
#include "bayes/evidence/space_builder.hpp"
#include "bayes/evidence/weak_effects.hpp"
#include "path/path.hpp"

namespace riata {
namespace {

Indices get_model_columns(EvidenceAnalysis& analysis, const Indices& model) {
  return gather(analysis.context().candidates(), analysis.space().get_columns(model));
}

Index find_first_derived_column(EvidenceAnalysis& analysis) {
  const CoefficientLayout& layout = analysis.context().problem.layout;
  return layout.column_count - layout.predictor_count * std::ssize(analysis.derived_terms());
}

/// The design's columns that a derived term is made of, for one predictor.
Indices list_input_columns(const DerivedTerm& term, const CoefficientLayout& layout,
                           Index predictor = 0) {
  Indices columns = term.columns;
  for (Index& column : columns) column = column * layout.predictor_count + predictor;
  return columns;
}

void add_unique(Indices& items, const Indices& more) {
  append(items, sorted_difference(more, items));
  std::ranges::sort(items);
}

void diagnose_design_effects(EvidenceAnalysis& analysis, const Indices& model,
                             std::vector<Diagnostic>& diagnostics) {
  constexpr double kMinReportedCost = 2;
  static constexpr std::array kCauses{
      "it depends on one or two rows, such as row {row}",
      "the residuals have unequal variance",
      "the rows of a cluster are correlated",
      "the residuals are correlated in time",
  };
  const ModelSpace& space = analysis.space();
  std::array<Diagnostic, kCauses.size()> by_cause{};
  for (const auto& [block, effect] : analysis.charged_blocks()) {
    if (space.blocks[block].cost < kMinReportedCost) continue;
    if (space.blocks[block].variable >= space.source_variable_count) continue;
    Diagnostic& diagnostic = by_cause[static_cast<std::size_t>(effect.cause)];
    add_unique(diagnostic.columns,
               get_source_columns(analysis, get_model_columns(analysis, {block})));
    add_unique(diagnostic.rows, effect.rows);
  }
  const DesignEffectCause dependence = analysis.context().problem.options.row_groups.is_time
                                           ? DesignEffectCause::kTime
                                           : DesignEffectCause::kClusters;
  const auto reweighting_cause = static_cast<std::size_t>(
      analysis.random_effect() ? dependence : DesignEffectCause::kUnequalVariance);
  if (analysis.is_reweighted()) {
    const Indices kept = space.get_source_variables(model);
    for (const Index block : analysis.independent_model()) {
      if (!std::ranges::contains(kept, space.blocks[block].variable))
        add_unique(by_cause[reweighting_cause].columns,
                   get_source_columns(analysis, get_model_columns(analysis, {block})));
    }
    if (by_cause[reweighting_cause].columns.empty()) {
      diagnostics.push_back({"DESIGN_EFFECT", std::string("The evidence is adjusted, because ") +
                                                  kCauses[reweighting_cause] + "."});
    }
  }
  for (std::size_t cause = 0; cause < kCauses.size(); ++cause) {
    if (by_cause[cause].columns.empty()) continue;
    by_cause[cause].code = "DESIGN_EFFECT";
    by_cause[cause].message =
        std::string("The evidence for {columns} is discounted, because ") + kCauses[cause] + ".";
    diagnostics.push_back(by_cause[cause]);
  }
}

void diagnose_curves(EvidenceAnalysis& analysis, const Indices& model,
                     std::vector<Diagnostic>& diagnostics) {
  const ModelSpace& space = analysis.space();
  Indices columns;
  for (const Index block : model) {
    if (space.blocks[block].variable < space.source_variable_count) continue;
    const DerivedTerm& term = analysis.derived_terms()[space.variable_of(block).group];
    if (term.kind != DerivedKind::kProduct)
      add_unique(columns, list_input_columns(term, analysis.context().problem.layout));
  }
  if (columns.empty()) return;
  diagnostics.push_back({"CURVED_EFFECT",
                         "The effect of {columns} is not linear. It is the sum of the linear term "
                         "and the curve term, so neither coefficient has a meaning alone.",
                         columns});
}

}  // namespace

EvidenceReport make_report(EvidenceAnalysis& analysis, const Vector& coefficients,
                           const Indices* model) {
  const BayesFactorContext& context = analysis.context();
  Vector raw = compute_raw_coefficients(context.problem, coefficients);
  apply_reference_levels(context, analysis.space(), analysis.options(), model, raw);
  const CoefficientLayout& layout = context.problem.layout;
  const Index column_count = find_first_derived_column(analysis);
  EvidenceReport report{
      .coefficients = Vector(column_count + layout.coefficient_count() - layout.column_count),
      .has_dependent_rows = analysis.random_effect().has_value()};
  report.coefficients << raw.head(column_count), raw.tail(raw.size() - layout.column_count);
  for (Index j = column_count; const DerivedTerm& term : analysis.derived_terms()) {
    report.derived_terms.push_back({term, raw.segment(j, layout.predictor_count)});
    j += layout.predictor_count;
  }
  return report;
}

void project_derived_terms(EvidenceAnalysis& analysis, Vector& coefficients) {
  const Problem& problem = analysis.context().problem;
  const Vector& weights = problem.design_weights();
  Index column = find_first_derived_column(analysis);
  for (const DerivedTerm& term : analysis.derived_terms()) {
    for (Index k = 0; k < problem.layout.predictor_count; ++k, ++column) {
      const Vector effect =
          std::exchange(coefficients[column], 0) * problem.design.copy_column(column);
      Indices terms = list_input_columns(term, problem.layout, k);
      if (problem.design.has_intercept()) terms.push_back(problem.layout.intercept_index() + k);
      const Cholesky factor = problem.design.factorize_gram(terms, weights, IfDependent::kReject);
      coefficients(terms) +=
          factor.solve(problem.design.multiply_transpose(terms, effect.cwiseProduct(weights)));
    }
  }
}

Indices get_source_columns(EvidenceAnalysis& analysis, const Indices& columns) {
  const std::vector<DerivedTerm>& derived = analysis.derived_terms();
  const CoefficientLayout& layout = analysis.context().problem.layout;
  const Index first_derived = find_first_derived_column(analysis);
  Indices sources;
  for (const Index j : columns) {
    const Index index = (j - first_derived) / layout.predictor_count;
    add_unique(sources,
               j < first_derived ? Indices{j} : list_input_columns(derived[index], layout));
  }
  return sources;
}

Indices find_model_outliers(EvidenceAnalysis& analysis, const Indices& model) {
  const BayesFactorContext& context = analysis.context();
  if (!analysis.options().finds_outliers || !context.problem.family->traits().has_outliers ||
      context.projection.null_rss() == 0)
    return {};
  return find_outlier_rows(context.problem, analysis.check_model(model).predictor);
}

std::optional<Separation> find_model_separation(EvidenceAnalysis& analysis, const Indices& model) {
  BayesFactorContext& context = analysis.context();
  if (context.problem.family->traits().has_quadratic_loss) return std::nullopt;
  Indices terms = context.refitter.null_fit().terms;
  append(terms, get_model_columns(analysis, model));
  const Vector coefficients = analysis.visit(model).compute_coefficients(context);
  std::optional<Separation> separation =
      context.refitter.find_separation({terms, coefficients(terms)});
  if (separation) separation->columns = get_source_columns(analysis, separation->columns);
  return separation;
}

Vector compute_variance_ratios(EvidenceAnalysis& analysis, const Indices& model) {
  const Problem& problem = analysis.context().problem;
  const RowGroups& groups = problem.options.row_groups;
  Vector ratios = Vector::Ones(problem.layout.coefficient_count());
  const ModelCheck& check = analysis.check_model(model);
  const std::optional<DesignEffectTest> test = analysis.make_design_effect_test(check);
  for (Index i = 0; test && i < check.fit.rank(); ++i) {
    const Index j = check.fit.terms()[i];
    for (const DesignEffect& effect : test->find_effects({j}))
      ratios[j] = std::max(ratios[j], effect.variance_ratio);
    if (!analysis.random_effect() || groups.is_time) continue;
    // Satterthwaite's degrees of freedom d, and a series in 1/d for the ratio of t to normal
    // quantiles.
    const Vector direction = check.fit.expand(check.fit.compute_dual_direction(i)).normalized();
    const double between =
        check.fit.whitening().effect_basis()->compute_components(direction).squaredNorm();
    const double inverse_degrees = between * between / std::max(groups.counts.sum() - 2, 1.0);
    ratios[j] *= std::pow(1 + inverse_degrees * (1.2 + 2.4 * inverse_degrees), 2);
  }
  return ratios;
}

void add_model_diagnostics(EvidenceAnalysis& analysis, const Indices& model,
                           EvidenceReport& report) {
  const BayesFactorContext& context = analysis.context();
  diagnose_design_effects(analysis, model, report.diagnostics);
  diagnose_curves(analysis, model, report.diagnostics);
  if (context.projection.null_rss() == 0) return;
  // The test assumes equal variances.
  if (analysis.options().is_classical || !analysis.charged_blocks().empty()) return;
  const ModelCheck& check = analysis.check_model(model);
  if (has_weak_effects(check, analysis.visit(model).get_sweep())) {
    report.diagnostics.push_back(
        {"WEAK_EFFECTS",
         "Columns outside the chosen model matter jointly, though the evidence for each is weak. "
         "For predictions, use the criterion cvMin or the posterior's average."});
  }
}

}  // namespace riata
