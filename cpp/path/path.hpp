// The results of a path solver.
#pragma once

#include <optional>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/types.hpp"
#include "solver/convergence.hpp"
#include "solver/problem.hpp"

namespace riata {

/// The solution at one λ, on the raw scale. `terms` are indices of the CoefficientLayout.
struct PathPoint {
  double lambda;
  double deviance;
  double kkt_error;
  SolveStatus status;
  Indices terms;
  Vector values;
  /// The one-sided derivatives db/dλ, towards larger and smaller λ. They are empty on a grid, and
  /// if the path is piecewise linear.
  Vector slopes_above;
  Vector slopes_below;
};

/// What the criteria need of one point. Terms that are 0 there are not counted.
struct ModelStatistics {
  /// The index in Path::points.
  Index point_index;
  double lambda;
  /// k: the degrees of freedom of the penalized terms. For the lasso it is their number.
  double size;
  double deviance;
  /// The remaining fields are set only for the lasso. P(b), on the standardized columns.
  double penalty;
  /// log det Z'diag(v)Z, with each penalized column divided by its penalty weight.
  double log_determinant;
  /// Q: the Pearson statistic after one Newton step towards the unpenalized refit. It is set only
  /// for a family whose dispersion is estimated.
  double refit_residual;
  /// The decrease in the deviance that the same step predicts.
  double refit_decrease;
};

/// A term enters or leaves the active set.
struct PathEvent {
  double lambda;
  Index term;
  bool enters;
};

enum class PathTermination {
  kMinLambda,   ///< the last λ was reached
  kSizeLimit,   ///< the next model would exceed PathOptions::size_limit
  kPerfectFit,  ///< the deviance is negligible, as under separation
};

/// The points whose KKT error exceeds kKktTolerance.
struct ToleranceFailure {
  double first_lambda;
  double max_kkt_error;
  /// Of the point with that error. kConverged means that roundoff limits the accuracy.
  SolveStatus status;
};

struct PathSummary {
  PathTermination termination = PathTermination::kMinLambda;
  std::optional<ToleranceFailure> tolerance_failure;
};

struct Path {
  /// In decreasing order of λ.
  std::vector<PathPoint> points;
  /// The points that the criteria choose from.
  std::vector<ModelStatistics> models;
  std::vector<PathEvent> events;
  /// The result of solve_path_tail, if the path is interpolated.
  std::vector<Vector> tail;
  PathSummary summary;
};

/// Converts the coefficients `values` of the standardized columns `terms` to the raw scale.
Vector compute_raw_coefficients(const Problem& problem, const Indices& terms, Vector values);
/// The same for a full coefficient vector.
Vector compute_raw_coefficients(const Problem& problem, Vector values);

/// Reports the constant columns, and the forced columns that are not in `fitted_terms`.
std::vector<Diagnostic> diagnose_columns(const Problem& problem, const Indices& fitted_terms);
/// diagnose_columns, and the summary's tolerance failure.
std::vector<Diagnostic> diagnose_path(const Problem& problem, const Path& path);

}  // namespace riata
