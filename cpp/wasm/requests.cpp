#include "wasm/requests.hpp"

#include <algorithm>
namespace riata::wasm {
namespace {

/// A vector field of every point, concatenated.
template <class Field>
val concatenate_field(const Path& path, Field PathPoint::* field) {
  std::vector<typename Field::value_type> all;
  for (const PathPoint& point : path.points)
    all.insert(all.end(), (point.*field).begin(), (point.*field).end());
  return to_array(all);
}

val collect_field(const Path& path, double PathPoint::* field) {
  std::vector<double> all;
  all.reserve(path.points.size());
  for (const PathPoint& point : path.points) all.push_back(point.*field);
  return to_array(all);
}

val event_to_js(const PathEvent& event) {
  return to_object(
      {{"lambda", val(event.lambda)}, {"term", val(event.term)}, {"enters", val(event.enters)}});
}

val choice_to_js(const Choice& choice) {
  return to_object({{"criterion", val(choice.criterion)},
                    {"scores", to_array(choice.scores)},
                    {"lambda", val(choice.lambda)},
                    {"terms", to_array(choice.terms)},
                    {"values", to_array(choice.values)}});
}

val curve_to_js(const CrossValidationCurve& cv) {
  const auto chosen_to_js = [&](const ChosenLambdas& chosen) {
    return to_object({{"cvMin", val(cv.lambda[chosen.min_index])},
                      {"cv1se", val(cv.lambda[chosen.one_standard_error_index])}});
  };
  return to_object({{"lambda", to_array(cv.lambda)},
                    {"loss", to_array(cv.loss)},
                    {"standardError", to_array(cv.standard_error)},
                    {"repeats", to_list(cv.repeats, chosen_to_js)}});
}

}  // namespace

RawDesign read_design(RawMatrix dense, const val& request) {
  RawDesign raw(std::move(dense));
  const val blocks = request["sparseBlocks"];
  const Index block_count = blocks.isUndefined() ? 0 : blocks["length"].as<Index>();
  for (Index i = 0; i < block_count; ++i) {
    const val block = blocks[i];
    CompressedColumns columns;
    if (block["codes"].isUndefined()) {
      read(block["columnPointers"], columns.pointers);
      read(block["rowIndices"], columns.rows);
      read(block["values"], columns.values);
    } else {
      Indices codes;
      read(block["codes"], codes);
      columns = make_indicator_columns(codes, block["columns"].as<Index>());
    }
    raw.add_sparse_columns(std::move(columns), block["firstColumn"].as<Index>());
  }
  return raw;
}

ProblemOptions read_problem(const val& request) {
  ProblemOptions options;
  read(request["family"], options.family);
  read(request["y"], options.response.y);
  read(request["offset"], options.response.offset);
  read(request["exposure"], options.response.exposure);
  read(request["trials"], options.response.trials);
  read(request["theta"], options.response.theta);
  read(request["status"], options.response.status);
  read(request["start"], options.response.start);
  read(request["strata"], options.response.strata);
  read(request["ties"], options.response.ties);
  read(request["weights"], options.weights);
  read(request["frequencies"], options.frequencies);
  read(request["penaltyFactors"], options.penalty_factors);
  read(request["standardize"], options.standardize);
  read(request["intercept"], options.intercept);
  read(request["link"], options.response.link);
  read(request["l1Ratio"], options.l1_ratio);
  read(request["penaltyGroups"], options.penalty_groups);
  read(request["lowerLimits"], options.limits.lower);
  read(request["upperLimits"], options.limits.upper);
  Indices row_groups;
  read(request["rowGroups"], row_groups);
  (request["groupsSubjects"].isTrue() ? options.subjects : options.row_groups) = {
      std::move(row_groups), request["isTimeOrder"].isTrue()};
  return options;
}

EvidenceOptions read_evidence(const val& request) {
  EvidenceOptions options;
  read(request["groups"], options.groups);
  read(request["variableKinds"], options.kinds);
  read(request["referenceColumns"], options.reference_columns);
  read(request["hierarchy"], options.hierarchy);
  read(request["priorInclusion"], options.prior_inclusion);
  read(request["classical"], options.is_classical);
  read(request["nonlinear"], options.finds_curves);
  read(request["interactions"], options.finds_interactions);
  read(request["findsOutliers"], options.finds_outliers);
  return options;
}

FoldOptions read_folds(const val& request) {
  FoldOptions options;
  const val cv = request["cv"];
  read(request["seed"], options.seed);
  read(cv["folds"], options.fold_count);
  read(cv["repeats"], options.repeat_count);
  read(cv["foldIds"], options.fold_ids);
  return options;
}

SelectOptions read_select(const val& request) {
  SelectOptions options{.evidence = read_evidence(request)};
  read(request["dispersion"], options.dispersion);
  read(request["cmlGamma"], options.criteria.cml_gamma);
  read(request["ebicGamma"], options.criteria.ebic_gamma);
  read(request["fbcInUnitsOfY"], options.criteria.fbc_in_units_of_y);
  read(request["criteria"], options.requested_criteria);
  read(request["required"], options.required_criteria);
  if (const val cv = request["cv"]; !cv.isUndefined()) {
    options.cv = CrossValidationOptions{read_folds(request)};
    read(cv["measure"], options.cv->measure);
  }
  const val fbc = request["fbc"];
  if (fbc.isUndefined()) return options;
  read(fbc["a"], options.criteria.fbc_a);
  read(fbc["b"], options.criteria.fbc_b);
  read(fbc["alpha"], options.criteria.fbc_alpha);
  read(fbc["beta"], options.criteria.fbc_beta);
  read(fbc["r"], options.criteria.fbc_r);
  return options;
}

val diagnostics_to_js(const Problem& problem, std::vector<Diagnostic> diagnostics) {
  if (problem.design.stack_count() == 1) return to_js(diagnostics);
  const auto deduplicate = [](Indices& indices) {
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
  };
  std::vector<Diagnostic> distinct;
  for (Diagnostic& diagnostic : diagnostics) {
    for (Index& column : diagnostic.columns) column /= problem.layout.predictor_count;
    for (Index& row : diagnostic.rows) row %= problem.weights.row_count();
    deduplicate(diagnostic.columns);
    deduplicate(diagnostic.rows);
    const auto is_equal = [&](const Diagnostic& other) {
      return other.message == diagnostic.message && other.columns == diagnostic.columns;
    };
    if (std::ranges::none_of(distinct, is_equal)) distinct.push_back(std::move(diagnostic));
  }
  return to_js(distinct);
}

val path_to_js(const Problem& problem, const Path& path,
               const std::vector<Diagnostic>& diagnostics) {
  Indices starts{0};
  for (const PathPoint& point : path.points)
    starts.push_back(starts.back() + std::ssize(point.terms));
  const val arrays =
      to_object({{"lambda", collect_field(path, &PathPoint::lambda)},
                 {"deviance", collect_field(path, &PathPoint::deviance)},
                 {"kktError", collect_field(path, &PathPoint::kkt_error)},
                 {"starts", to_array(starts)},
                 {"terms", concatenate_field(path, &PathPoint::terms)},
                 {"values", concatenate_field(path, &PathPoint::values)},
                 {"slopesAbove", concatenate_field(path, &PathPoint::slopes_above)},
                 {"slopesBelow", concatenate_field(path, &PathPoint::slopes_below)},
                 {"tail", to_list(path.tail, to_array<Vector>)},
                 {"scale", to_array(problem.design.source().standard_deviations())}});
  return to_object({{"path", arrays},
                    {"theta", theta_to_js(problem)},
                    {"diagnostics", diagnostics_to_js(problem, diagnostics)}});
}

val evidence_to_js(const EvidenceReport& report) {
  const auto term_to_js = [](const FittedDerivedTerm& fitted) {
    static constexpr std::array kKindNames{"spline", "log", "product"};
    return to_object({{"kind", val(kKindNames[std::to_underlying(fitted.term.kind)])},
                      {"inputs", to_array(fitted.term.columns)},
                      {"parameters", to_array(fitted.term.parameters)},
                      {"coefficients", to_array(fitted.coefficients)}});
  };
  return to_object({{"derivedTerms", to_list(report.derived_terms, term_to_js)},
                    {"outlierRows", to_array(report.outlier_rows)},
                    {"hasDependentRows", val(report.has_dependent_rows)}});
}

val selection_to_js(const Problem& problem, const Selection& selection) {
  val result = path_to_js(problem, selection.path, selection.diagnostics);
  result.set("events", to_list(selection.path.events, event_to_js));
  result.set("choices", to_list(selection.choices, choice_to_js));
  result.set("evidence", evidence_to_js(selection.evidence));
  result.set("dispersion", selection.dispersion);
  if (selection.cv) result.set("cv", curve_to_js(*selection.cv));
  return result;
}

}  // namespace riata::wasm
