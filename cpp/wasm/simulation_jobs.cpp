#include "jobs/bridge_limit.hpp"
#include "jobs/simulate.hpp"
#include "wasm/jobs.hpp"
#include "wasm/requests.hpp"

namespace riata::wasm {
namespace {

Study read_study(const val& request) {
  Study study{.problem = read_problem(request), .selection = read_select(request)};
  Scenario& scenario = study.scenario;
  const val design = request["design"];
  read(design["family"], scenario.family);
  read(design["rows"], scenario.row_count);
  read(design["coefficients"], scenario.coefficients);
  read(design["intercept"], scenario.intercept);
  read(design["sigma"], scenario.distribution.sigma);
  read(design["theta"], scenario.distribution.theta);
  read(design["trials"], scenario.distribution.trials);
  read(design["classCount"], scenario.distribution.class_count);
  read(design["censoring"], scenario.distribution.censoring);
  read(design["correlation"], scenario.correlation);
  read(design["sharedVariance"], scenario.shared_variance);
  read(design["uniform"], scenario.is_uniform);
  read(design["scaleColumns"], scenario.scales_columns);
  read(request["significant"], study.significant);
  read(request["sizeBase"], study.size_offset);
  read(request["seed"], study.seed);
  scenario.validate();
  return study;
}

val performance_to_js(const Performance& performance) {
  val means = val::object();
  val errors = val::object();
  for (Index i = 0; i < std::ssize(kMeasures); ++i) {
    means.set(kMeasures[i], performance.means[i]);
    errors.set(kMeasures[i], performance.standard_errors[i]);
  }
  return to_object({{"name", val(performance.name)},
                    {"means", means},
                    {"standardError", errors},
                    {"sizes", to_array(performance.sizes)}});
}

}  // namespace

Job open_simulate(RawMatrix&& /*matrix*/, const val& request) {
  const auto study = std::make_shared<const Study>(read_study(request));
  return {
      .task_count = request["replicates"].as<Index>(),
      .run = [=](Index task,
                 const Progress& progress) { return run_study_replicate(*study, task, progress); },
      .merge =
          [=](const std::vector<TaskResult>& results, const Progress& progress) {
            const StudyResult result = merge_study(*study, results, progress);
            return to_object({{"performances", to_list(result.performances, performance_to_js)},
                              {"replicates", val(result.replicate_count)},
                              {"diagnostics", to_js(result.diagnostics)}});
          }};
}

Job open_simulate_data(RawMatrix&& /*matrix*/, const val& request) {
  const auto study = std::make_shared<const Study>(read_study(request));
  return {.merge = [=](const auto& /*results*/, const Progress& /*progress*/) {
    const Dataset data = draw_dataset(study->scenario, study->seed, 0);
    return to_object({{"x", to_array(data.x)},
                      {"y", to_array(data.y)},
                      {"status", to_array(data.status)},
                      {"trials", to_array(data.trials)}});
  }};
}

Job open_bridge_limit(RawMatrix&& /*matrix*/, const val& request) {
  BridgeLimitOptions options;
  read(request["coefficients"], options.coefficients);
  read(request["information"], options.information);
  read(request["exponent"], options.exponent);
  read(request["lambda"], options.lambda);
  read(request["seed"], options.seed);
  const auto limit = std::make_shared<const BridgeLimit>(options);
  return {.task_count = request["draws"].as<Index>(),
          .run =
              [=](Index task, const Progress& progress) {
                progress(0, 1);
                return limit->draw(task);
              },
          .merge =
              [](const std::vector<TaskResult>& results, const Progress& /*progress*/) {
                return to_list(collect_task_results(results, "draws").outputs, to_array<Vector>);
              }};
}

}  // namespace riata::wasm
