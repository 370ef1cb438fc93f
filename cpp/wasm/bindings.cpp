// The module's functions. It holds one job at a time: allocate, fill, open, run, merge, close.
#include <emscripten/bind.h>

#include <array>
#include <new>
#include <string>
#include <utility>

#include "core/checks.hpp"
#include "core/on_demand.hpp"
#include "wasm/jobs.hpp"

namespace riata::wasm {
namespace {

struct JobType {
  std::string_view name;
  Job (*open)(RawMatrix&&, const val&);
};

constexpr std::array kJobTypes{
    JobType{"path", open_path},
    JobType{"bootstrap", open_bootstrap},
    JobType{"simulate", on_demand(open_simulate)},
    JobType{"simulateData", on_demand(open_simulate_data)},
    JobType{"bridgeLimit", on_demand(open_bridge_limit)},
    JobType{"select", open_select},
    JobType{"posterior", open_posterior},
    JobType{"intervals", on_demand(open_intervals)},
    JobType{"folds", on_demand(open_folds)},
    JobType{"fitModel", on_demand(open_model_fit)},
    JobType{"tTests", on_demand(open_t_tests)},
    JobType{"countIntervals", on_demand(open_count_intervals)},
};

struct State {
  RawMatrix matrix{0, 0};
  Job job;
};

State& get_state() {
  static State current;
  return current;
}

/// Returns { value } or { failure }. A C++ exception would reach JavaScript with no message.
template <class Action>
val catch_errors(Action action) {
  try {
    return to_object({{"value", action()}});
  } catch (const Error& error) {
    return to_object({{"failure", to_js(error.diagnostic())}});
  } catch (const FullModuleRequired&) {
    return to_object({{"failure", to_js(Diagnostic{"FULL_MODULE_REQUIRED"})}});
  } catch (const std::bad_alloc&) {
    const Diagnostic diagnostic{"OUT_OF_MEMORY",
                                "The fit ran out of memory. Use fewer rows or columns."};
    return to_object({{"failure", to_js(diagnostic)}});
  }
}

Progress to_progress(const val& callback) {
  return [&callback](Index done, Index total) { callback(done, total); };
}

TaskResult read_task_result(const val& output) {
  if (output["code"].isUndefined()) {
    Vector values;
    read(output, values);
    return values;
  }
  Diagnostic failure;
  read(output["code"], failure.code);
  read(output["message"], failure.message);
  read(output["columns"], failure.columns);
  read(output["rows"], failure.rows);
  return std::unexpected(std::move(failure));
}

void close() {
  get_state() = {};
}

val allocate(Index row_count, Index column_count) {
  return catch_errors([&] {
    close();
    get_state().matrix = RawMatrix(row_count, column_count);
    return val::undefined();
  });
}

/// A view that must be filled immediately, since heap growth invalidates it.
val cells(Index first, Index count) {
  auto span = get_state().matrix.cells(first, count);
  return view(span);
}

val open(const std::string& job_name, const val& request) {
  return catch_errors([&] {
    const auto& open_job = require_linked(find_by_name(kJobTypes, job_name, "job").open);
    get_state().job = open_job(std::exchange(get_state().matrix, RawMatrix(0, 0)), request);
    return val(get_state().job.task_count);
  });
}

/// The value is a Float64Array, or the diagnostic of a failed task.
val run(Index task, const val& callback) {
  return catch_errors([&] {
    const TaskResult result = get_state().job.run(task, to_progress(callback));
    return result ? to_array(*result) : to_js(result.error());
  });
}

val merge(const val& outputs, const val& callback) {
  return catch_errors([&] {
    std::vector<TaskResult> results;
    results.reserve(get_state().job.task_count);
    for (Index task = 0; task < get_state().job.task_count; ++task)
      results.push_back(read_task_result(outputs[task]));
    return get_state().job.merge(results, to_progress(callback));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(riata) {
  emscripten::function("allocate", &allocate);
  emscripten::function("cells", &cells);
  emscripten::function("open", &open);
  emscripten::function("run", &run);
  emscripten::function("merge", &merge);
  emscripten::function("close", &close);
}

}  // namespace riata::wasm
