#pragma once

#include "jobs/posterior_problem.hpp"

namespace riata {

/// Linear combinations of the raw coefficients, as the rows of a sparse matrix in CSR form. Its
/// columns are the design's, then the derived terms, then the intercept. A combination that has the
/// intercept is a prediction.
struct IntervalRequest {
  double level = 0.95;
  Indices row_pointers{0};
  Indices terms;
  Vector values;
  /// Whether predictions cover a new gaussian observation, rather than the mean.
  bool adds_noise = false;
  /// Posterior::costs of the same problem and options.
  Vector costs;
};

/// The lower and upper limit of each combination, in turn.
Vector compute_intervals(const Problem& problem, const PosteriorOptions& options,
                         const IntervalRequest& request, const Progress& progress);

}  // namespace riata
