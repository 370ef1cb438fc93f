#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "path/path.hpp"

namespace riata {

class HomotopySolver;

/// A path of models ends at this fraction of lambda_max.
inline constexpr double kMinLambdaRatio = 1e-6;
/// Unless the loss is quadratic, it also ends below this fraction of the null model's deviance.
inline constexpr double kPerfectFitDevianceRatio = 1e-3;

struct PathOptions {
  /// Whether a ModelPathSolver that can also solve a grid alone computes its path of models.
  bool lists_models = false;
  /// The largest ModelStatistics::size.
  Index size_limit = std::numeric_limits<Index>::max();
  /// Decreasing values of λ that the path must contain, even beyond its last model.
  Vector required_lambdas;
  /// Whether to add the points and slopes that cubic interpolation between knots needs.
  bool interpolates = true;
  /// Whether `log_determinant` and `refit_residual` of the models must be exact. Unless the loss is
  /// quadratic, they take most of the time.
  bool needs_exact_hessian = true;
  /// Whether each is needed at all, where it is not a by-product of the solution.
  bool needs_log_determinant = true;
  bool needs_refit_residual = true;
  /// The KKT tolerance relative to λ, if not the solver's default.
  std::optional<double> tolerance;
};

/// Callbacks, in decreasing order of λ. Any may be empty, which can save its cost.
struct PathVisitor {
  /// The coefficients of the standardized columns at each point.
  std::function<void(const Indices& terms, const Vector& values)> on_coefficients;
  std::function<void(PathPoint&&)> on_point;
  /// Only a ModelPathSolver reports models and events.
  std::function<void(const ModelStatistics&)> on_model;
  std::function<void(const PathEvent&)> on_event;
};

/// Solves a problem along decreasing λ, with warm starts. A solver computes one path.
class PathSolver {
 public:
  PathSolver() = default;
  PathSolver(const PathSolver&) = delete;
  PathSolver& operator=(const PathSolver&) = delete;
  virtual ~PathSolver() = default;

  /// From the null model to an almost unpenalized fit.
  virtual Vector make_default_grid(const Progress& progress) = 0;
  PathSummary solve(const PathOptions& options, PathVisitor visitor, const Progress& progress);
  /// solve, with a visitor that stores everything.
  Path record(const PathOptions& options, const Progress& progress);

 protected:
  [[nodiscard]] const PathVisitor& visitor() const { return visitor_; }
  /// The number of calls of emit_point so far.
  [[nodiscard]] Index point_count() const { return point_count_; }
  void emit_coefficients(const Indices& terms, const Vector& values) const;
  /// Adds `point` to the summary, and passes it to the visitor.
  void emit_point(PathPoint point);
  /// Reports the differences between two sets of terms.
  void emit_events(const Indices& terms_above, const Indices& terms_below, double leaving_lambda,
                   double entering_lambda) const;

 private:
  virtual PathTermination run(const PathOptions& options, const Progress& progress) = 0;

  PathVisitor visitor_;
  PathSummary summary_;
  Index point_count_ = 0;
};

/// A solver that also measures the models along the path, for the criteria.
class ModelPathSolver : public PathSolver {
 public:
  /// The linearly independent unpenalized terms, the intercept included.
  [[nodiscard]] virtual Index unpenalized_count() = 0;
  /// This solver, if it follows the knots by homotopy; otherwise null.
  virtual HomotopySolver* as_homotopy() { return nullptr; }
};

/// A distant solution is a poor warm start, so a large decrease in λ is made by halving it, with
/// this tolerance.
inline constexpr double kContinuationTolerance = 1e-3;
inline bool needs_continuation(double solved_lambda, double lambda, double lambda_max) {
  return solved_lambda / 3 > std::max(lambda, kMinLambdaRatio * lambda_max);
}

/// The last λ of a default grid divided by its first: 1e-4, or 0.01 with fewer rows than columns.
double get_grid_ratio(const Matrix& design);
/// 100 values from `first` to first · ratio, uniform in log λ. If `first` is 0, only that value.
Vector make_log_grid(double first, double ratio);

}  // namespace riata
