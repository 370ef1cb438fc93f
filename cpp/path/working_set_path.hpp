#pragma once

#include <deque>
#include <optional>

#include "path/path_solver.hpp"
#include "solver/batch_solver.hpp"
#include "solver/working_set_solver.hpp"

namespace riata {

/// The path of a WorkingSetSolver: for groups, limits, or thousands of active terms.
///
/// It solves at the required λ, each from an extrapolation of the earlier solutions. For a visitor
/// that takes models, it follows the default grid and its continuation until the path terminates.
class WorkingSetPath final : public ModelPathSolver {
 public:
  /// With `finds_knots`, a path of models also has a point on either side of each knot, within
  /// 1e-6·λ, and the slopes for interpolation. That costs about five solves per knot.
  WorkingSetPath(const Problem& problem, bool finds_knots);

  Vector make_default_grid(const Progress& progress) override;
  [[nodiscard]] Index unpenalized_count() override { return solver_.unpenalized_count(); }

 private:
  struct Solution {
    double lambda;
    Vector coefficients;
    /// WorkingSetSolver::classify
    Indices face;
    /// Only where knots are found.
    std::optional<WorkingSetSolver::Tangent> tangent;
  };

  PathTermination run(const PathOptions& options, const Progress& progress) override;
  void solve_grid(const Progress& progress);
  /// Emits the required λ from index `first` in batches, for as long as those are close and
  /// converge. Returns the index of the next λ.
  Index solve_batches(Index first, const Progress& progress);
  void solve_models(const Progress& progress);

  Solution solve_from(double lambda, double tolerance, const Vector& start);
  /// From the last solutions, which it then joins.
  Solution solve_next(double lambda, double tolerance);
  Solution solve_near(const Solution& origin, double lambda);
  /// Emits the points around each knot between the two solutions.
  void emit_knots(Solution upper, const Solution& lower, const Progress& progress);
  /// Narrows the interval until `upper` and `lower` are on either side of its first knot.
  void bracket_knot(Solution& upper, Solution& lower);

  void emit(const Solution& solution);
  void emit_model(const PathPoint& point);

  const Problem& problem_;
  bool finds_knots_;
  WorkingSetSolver solver_;
  std::optional<BatchSolver> batch_solver_;
  PathOptions options_;
  double tolerance_ = 0;
  SolveStatus status_ = SolveStatus::kConverged;
  /// The λ at which the solver is.
  double solved_lambda_ = kInfinity;
  /// The last three solutions, newest first.
  std::deque<Solution> history_;
  /// Of the last emitted point.
  Indices emitted_terms_;
  double emitted_lambda_ = kInfinity;
  double null_deviance_ = 0;
  std::optional<PathTermination> termination_;
};

}  // namespace riata
