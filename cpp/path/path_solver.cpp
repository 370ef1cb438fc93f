#include "path/path_solver.hpp"

#include <cmath>
#include <utility>

namespace riata {

PathSummary PathSolver::solve(const PathOptions& options, PathVisitor visitor,
                              const Progress& progress) {
  visitor_ = std::move(visitor);
  summary_.termination = run(options, progress);
  visitor_ = {};
  return summary_;
}

Path PathSolver::record(const PathOptions& options, const Progress& progress) {
  Path path;
  path.summary =
      solve(options,
            {.on_point = [&](PathPoint&& point) { path.points.push_back(std::move(point)); },
             .on_model = [&](const ModelStatistics& model) { path.models.push_back(model); },
             .on_event = [&](const PathEvent& event) { path.events.push_back(event); }},
            progress);
  return path;
}

void PathSolver::emit_coefficients(const Indices& terms, const Vector& values) const {
  if (visitor_.on_coefficients) visitor_.on_coefficients(terms, values);
}

void PathSolver::emit_point(PathPoint point) {
  std::optional<ToleranceFailure>& failure = summary_.tolerance_failure;
  if (!(point.kkt_error <= (failure ? failure->max_kkt_error : kKktTolerance)))
    failure = {failure ? failure->first_lambda : point.lambda, point.kkt_error, point.status};
  ++point_count_;
  if (visitor_.on_point) visitor_.on_point(std::move(point));
}

void PathSolver::emit_events(const Indices& terms_above, const Indices& terms_below,
                             double leaving_lambda, double entering_lambda) const {
  if (!visitor_.on_event) return;
  const auto emit = [&](const Indices& terms, const Indices& others, double lambda, bool enters) {
    for (const Index term : sorted_difference(terms, others))
      visitor_.on_event({lambda, term, enters});
  };
  // The events are in decreasing order of λ.
  const bool enters_first = entering_lambda > leaving_lambda;
  if (enters_first) emit(terms_below, terms_above, entering_lambda, true);
  emit(terms_above, terms_below, leaving_lambda, false);
  if (!enters_first) emit(terms_below, terms_above, entering_lambda, true);
}

double get_grid_ratio(const Matrix& design) {
  return design.source().row_count() < design.source().column_count() ? 1e-2 : 1e-4;
}

Vector make_log_grid(double first, double ratio) {
  constexpr Index kGridSize = 100;
  Vector grid = Vector::Zero(first > 0 ? kGridSize : 1);
  for (Index k = 0; k < grid.size(); ++k)
    grid[k] = first * std::pow(ratio, to_double(k) / (kGridSize - 1));
  return grid;
}

}  // namespace riata
