#include "resample/tasks.hpp"

#include <string>

namespace riata {

TaskResult run_task(const std::function<Vector()>& task) {
  try {
    return task();
  } catch (const Error& error) {
    return std::unexpected(error.diagnostic());
  }
}

TaskResults collect_task_results(const std::vector<TaskResult>& results, const char* plural_noun) {
  TaskResults collected;
  for (Index task = 0; const TaskResult& result : results) {
    if (result) {
      collected.outputs.push_back(*result);
      collected.task_indices.push_back(task);
    } else if (!collected.failures) {
      collected.failures = result.error();
    }
    ++task;
  }
  if (!collected.failures) return collected;
  Diagnostic& failure = *collected.failures;
  if (collected.outputs.empty()) throw Error(failure);
  const double task_count = to_double(std::ssize(results));
  failure.code = "FAILED_FITS";
  failure.message = format_number(task_count - to_double(std::ssize(collected.outputs))) +
                    " of the " + format_number(task_count) + " " + plural_noun +
                    " could not be fitted, and are excluded. The first error: " + failure.message;
  return collected;
}

}  // namespace riata
