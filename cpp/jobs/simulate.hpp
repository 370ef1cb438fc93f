// A simulation study: many data sets, each scored against the truth.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "jobs/scenario.hpp"
#include "jobs/select.hpp"
#include "resample/tasks.hpp"

namespace riata {

struct Study {
  Scenario scenario;
  /// The variables that a model must have, and no others, to count as "significant".
  Indices significant;
  /// Added to every size: 1 where the intercept counts.
  Index size_offset = 0;
  /// Its family and response are set for each data set.
  ProblemOptions problem;
  SelectOptions selection;
  double seed = 0;
};

inline constexpr std::array kMeasures{"correct", "contained", "significant", "size", "error"};

/// One criterion's, or the oracle's, measures over the data sets.
struct Performance {
  std::string name;
  Vector means;
  Vector standard_errors;
  /// How many data sets gave each size.
  Vector sizes;
};

struct StudyResult {
  std::vector<Performance> performances;
  Index replicate_count;
  std::vector<Diagnostic> diagnostics;
};

TaskResult run_study_replicate(const Study& study, Index replicate, const Progress& progress);
StudyResult merge_study(const Study& study, const std::vector<TaskResult>& task_results,
                        const Progress& progress);

}  // namespace riata
