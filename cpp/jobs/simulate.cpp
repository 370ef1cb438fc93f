#include "jobs/simulate.hpp"

#include <cmath>

#include "data/stacked_matrix.hpp"
#include "jobs/theta.hpp"
#include "resample/tasks.hpp"
#include "solver/refit.hpp"

namespace riata {
namespace {

constexpr Index kMeasureCount = std::ssize(kMeasures);
constexpr Index kSizeMeasureIndex = 3;

/// `b` has a column for each predictor, with the intercept in its last row.
double compute_error(const Scenario& scenario, const Dataset& data, const Eigen::MatrixXd& b) {
  const Index column_count = data.x.cols();
  std::vector<Vector> predictors;
  for (Index k = 0; k < b.cols(); ++k) {
    Vector& eta = predictors.emplace_back(Vector::Constant(data.y.size(), b(column_count, k)));
    for (Index j = 0; j < column_count; ++j) {
      if (b(j, k) != 0) eta += b(j, k) * data.x.col(j);
    }
  }
  const FamilyDefinition& family = find_family(scenario.family);
  return family.compute_simulation_error(
      data.y / scenario.distribution.trials,
      family.stack_design == nullptr ? predictors[0] : expand_contrasts(predictors),
      scenario.compute_variance(b.col(0).head(column_count) - scenario.coefficients));
}

void add_measures(const Study& study, const Dataset& data, const Choice& choice,
                  std::vector<double>& out) {
  const Vector& true_coefficients = study.scenario.coefficients;
  const bool has_classes = find_family(study.scenario.family).stack_design != nullptr;
  const Index predictor_count = has_classes ? static_cast<Index>(data.y.maxCoeff()) : 1;
  Eigen::MatrixXd b = Eigen::MatrixXd::Zero(true_coefficients.size() + 1, predictor_count);
  for (Index i = 0; const Index term : choice.terms)
    b(term / predictor_count, term % predictor_count) = choice.values[i++];
  Indices chosen;
  Index false_negatives = 0;
  Index false_positives = 0;
  for (Index j = 0; j < true_coefficients.size(); ++j) {
    const bool is_chosen = !b.row(j).isZero(0);
    if (is_chosen) chosen.push_back(j);
    if (is_chosen != (true_coefficients[j] != 0)) ++(is_chosen ? false_positives : false_negatives);
  }
  out.insert(out.end(), {false_negatives + false_positives == 0 ? 1.0 : 0.0,
                         false_negatives == 0 ? 1.0 : 0.0, chosen == study.significant ? 1.0 : 0.0,
                         to_double(std::ssize(chosen) + study.size_offset),
                         compute_error(study.scenario, data, b)});
}

/// Each criterion's model, and last the oracle's: the unpenalized fit of the true variables.
std::vector<Choice> fit_all_models(const Study& study, const Dataset& data, Index replicate,
                                   const Progress& progress) {
  ProblemOptions options = study.problem;
  options.family = study.scenario.family;
  options.response = data.to_response();
  const auto complete_problem =
      estimate_theta(std::make_shared<const Problem>(data.to_raw_matrix(), options));
  const Problem& problem = *complete_problem;
  SelectOptions selection = study.selection;
  selection.keeps_path = false;
  if (selection.cv)
    selection.cv->seed =
        to_double(Random(study.seed, StreamId::kFolds, replicate).uniform_int(1 << 30));
  std::vector<Choice> choices = select(problem, selection, progress).choices;

  Indices true_columns = problem.layout.candidates;
  std::erase_if(true_columns, [&](Index j) {
    return study.scenario.coefficients[j / problem.layout.predictor_count] == 0;
  });
  Refitter refitter(problem);
  const Refit oracle = refitter.fit(true_columns, refitter.null_fit());
  choices.push_back({.criterion = "oracle",
                     .terms = oracle.terms,
                     .values = compute_raw_coefficients(problem, oracle.terms, oracle.values)});
  return choices;
}

}  // namespace

TaskResult run_study_replicate(const Study& study, Index replicate, const Progress& progress) {
  return run_task([&] {
    const Dataset data = draw_dataset(study.scenario, study.seed, replicate);
    std::vector<double> output;
    for (const Choice& choice : fit_all_models(study, data, replicate, progress))
      add_measures(study, data, choice, output);
    return to_vector(output);
  });
}

StudyResult merge_study(const Study& study, const std::vector<TaskResult>& task_results,
                        const Progress& progress) {
  const TaskResults results = collect_task_results(task_results, "data sets");
  const double count = to_double(std::ssize(results.outputs));
  StudyResult result{.replicate_count = std::ssize(results.outputs)};
  if (results.failures) result.diagnostics.push_back(*results.failures);
  Vector means = Vector::Zero(results.outputs[0].size());
  Vector errors = means;
  for (const Vector& output : results.outputs) means += output;
  means /= count;
  for (const Vector& output : results.outputs) errors += (output - means).cwiseAbs2();
  errors = (errors / (count * std::max(count - 1, 1.0))).cwiseSqrt();

  // The outputs contain no criterion names, so one data set is fitted again to get them.
  const Index first = results.task_indices[0];
  for (Index offset = 0;
       const Choice& choice :
       fit_all_models(study, draw_dataset(study.scenario, study.seed, first), first, progress)) {
    Vector sizes = Vector::Zero(study.scenario.coefficients.size() + study.size_offset + 1);
    for (const Vector& output : results.outputs)
      ++sizes[static_cast<Index>(output[offset + kSizeMeasureIndex])];
    result.performances.push_back({choice.criterion, means.segment(offset, kMeasureCount),
                                   errors.segment(offset, kMeasureCount), sizes});
    offset += kMeasureCount;
  }
  return result;
}

}  // namespace riata
