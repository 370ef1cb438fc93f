#include <utility>

#include "jobs/bootstrap.hpp"
#include "jobs/path_fit.hpp"
#include "resample/tasks.hpp"
#include "wasm/jobs.hpp"
#include "wasm/requests.hpp"

namespace riata::wasm {

Job open_path(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  Vector lambdas;
  std::optional<double> exponent;
  read(request["lambda"], lambdas);
  read(request["exponent"], exponent);
  return {.merge = [=](const auto& /*results*/, const Progress& progress) {
    const PathFit fit = fit_path(*problem, exponent, lambdas, progress);
    return path_to_js(*problem, fit.path, fit.diagnostics);
  }};
}

Job open_select(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  const SelectOptions options = read_select(request);
  check_selection(*problem, options);
  const auto cv =
      options.cv ? std::make_shared<const CrossValidation>(*problem, *options.cv) : nullptr;
  return {.task_count = cv ? cv->task_count() : 0,
          .run = [=](Index task, const Progress& progress) { return cv->run(task, progress); },
          .merge =
              [=](const std::vector<TaskResult>& results, const Progress& progress) {
                return selection_to_js(
                    *problem,
                    select(*problem, options, progress,
                           cv ? std::optional(cv->merge(results, make_cancellation_check(progress)))
                              : std::nullopt));
              }};
}

Job open_bootstrap(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  const SelectOptions options = read_select(request);
  check_selection(*problem, options);
  if (options.cv) CrossValidation(*problem, *options.cv);
  const auto sampler = std::make_shared<const StratifiedSampler>(*problem, false);
  double seed = 0;
  read(request["seed"], seed);
  return {.task_count = request["replicates"].as<Index>(),
          .run =
              [=](Index task, const Progress& progress) {
                return run_bootstrap_replicate(*problem, *sampler, options, seed, task, progress);
              },
          .merge =
              [=](const std::vector<TaskResult>& results, const Progress& progress) {
                Selection selection = select(*problem, options, progress);
                const TaskResults replicates = collect_task_results(results, "resamples");
                if (replicates.failures) selection.diagnostics.push_back(*replicates.failures);
                val result = selection_to_js(*problem, selection);
                result.set("replicates", to_list(replicates.outputs, to_array<Vector>));
                return result;
              }};
}

}  // namespace riata::wasm
