// The results of independent fits. A failed task returns its error, which the merge reports.
#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <vector>

#include "core/diagnostic.hpp"

namespace riata {

using TaskResult = std::expected<Vector, Diagnostic>;

/// The value of `task`, or the Error that it throws.
TaskResult run_task(const std::function<Vector()>& task);

struct TaskResults {
  /// The outputs and indices of the tasks that succeeded.
  std::vector<Vector> outputs;
  Indices task_indices;
  /// The number of failures, and the cause of the first.
  std::optional<Diagnostic> failures;
};

/// Throws the first error if every task failed. `plural_noun` names the tasks in the message.
TaskResults collect_task_results(const std::vector<TaskResult>& results, const char* plural_noun);

}  // namespace riata
