#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bayes/evidence/report.hpp"
#include "core/diagnostic.hpp"
#include "core/types.hpp"
#include "criteria/criterion.hpp"
#include "path/path.hpp"
#include "resample/cross_validation.hpp"
#include "solver/problem.hpp"

namespace riata {

struct SelectOptions {
  /// Estimated, if not given.
  std::optional<double> dispersion;
  CriteriaOptions criteria;
  EvidenceOptions evidence;
  /// The criteria to compute, where they are supported. Empty means all.
  std::vector<std::string> requested_criteria;
  /// The criteria that the caller named. It is an error if one is unsupported.
  std::vector<std::string> required_criteria;
  std::optional<CrossValidationOptions> cv;
  /// False if only the chosen models are needed, as in a resample.
  bool keeps_path = true;
};

/// One criterion's scores, and the model that it chooses.
struct Choice {
  std::string criterion;
  /// One for each point of the path; infinite where the criterion does not score the point.
  Vector scores;
  double lambda;
  Indices terms;
  Vector values;
};

struct Selection {
  /// Empty unless SelectOptions::keeps_path.
  Path path;
  std::vector<Choice> choices;
  double dispersion;
  /// Its derived terms belong to the choice of bayesFactor.
  EvidenceReport evidence;
  std::optional<CrossValidationCurve> cv;
  std::vector<Diagnostic> diagnostics;
};

/// Throws if `options` are invalid for `problem`.
void check_selection(const Problem& problem, const SelectOptions& options);

/// Computes the homotopy path, and each criterion's model. `cv` is the result of options.cv, if
/// that has already been run.
Selection select(const Problem& problem, const SelectOptions& options, const Progress& progress,
                 std::optional<CrossValidationCurve> cv = {});

}  // namespace riata
