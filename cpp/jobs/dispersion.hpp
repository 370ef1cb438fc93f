#pragma once

#include "core/types.hpp"
#include "path/path.hpp"
#include "solver/problem.hpp"

namespace riata {

struct ProblemDimensions {
  /// n − m, for m forced terms.
  double residual_degrees_of_freedom;
  /// Whether the full model leaves under a quarter of those, too few to estimate the dispersion.
  bool is_wide;
  /// The maximum number of the design's own columns in a model.
  Index size_limit;

  /// The maximum number of columns in a model that may have derived terms too.
  [[nodiscard]] Index max_columns() const {
    return is_wide ? size_limit
                   : std::max(size_limit,
                              static_cast<Index>(std::min(residual_degrees_of_freedom - 2, 1e6)));
  }
};

/// `forced_count` counts the independent forced terms, without the intercept.
ProblemDimensions compute_dimensions(const Problem& problem, Index forced_count);

struct Dispersion {
  double value;
  /// Whether the path ends in a fit with no residual, so that `value` is only a lower limit.
  bool is_exact_fit = false;
};

/// The residual variance or Pearson estimate of the full model. If the problem is wide, that of the
/// refit along `path` that minimizes n log Q + k log n + 2 log C(p, k).
Dispersion estimate_dispersion(const Problem& problem, const ProblemDimensions& dimensions,
                               const Path& path);

/// The same, for a caller that has no lasso path.
double estimate_lasso_dispersion(const Problem& problem, const ProblemDimensions& dimensions,
                                 const Progress& progress);

}  // namespace riata
