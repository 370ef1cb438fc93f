// The jobs that JavaScript can run. web/src/engine/jobs.ts has the types of their results.
#pragma once

#include <functional>
#include <vector>

#include "core/types.hpp"
#include "resample/tasks.hpp"
#include "solver/problem.hpp"
#include "wasm/convert.hpp"

namespace riata::wasm {

/// An open job. Its tasks may run in any order, in any instance that has opened the same job.
struct Job {
  Index task_count = 0;
  std::function<TaskResult(Index task, const Progress&)> run;
  std::function<val(const std::vector<TaskResult>& results, const Progress&)> merge;
};

Job open_path(RawMatrix&& matrix, const val& request);
Job open_bootstrap(RawMatrix&& matrix, const val& request);
Job open_simulate(RawMatrix&& matrix, const val& request);
Job open_simulate_data(RawMatrix&& matrix, const val& request);
Job open_bridge_limit(RawMatrix&& matrix, const val& request);
Job open_select(RawMatrix&& matrix, const val& request);
Job open_posterior(RawMatrix&& matrix, const val& request);
Job open_intervals(RawMatrix&& matrix, const val& request);
Job open_folds(RawMatrix&& matrix, const val& request);
Job open_model_fit(RawMatrix&& matrix, const val& request);
Job open_t_tests(RawMatrix&& matrix, const val& request);
Job open_count_intervals(RawMatrix&& matrix, const val& request);

}  // namespace riata::wasm
