#pragma once

#include <optional>
#include <utility>

#include "path/path_solver.hpp"
#include "path/segment.hpp"
#include "solver/active_set_solver.hpp"

namespace riata {

/// Follows b(λ) from the null model through every knot: each λ at which a term enters or leaves.
///
/// Between knots, db/dλ = −H⁻¹ ∂P/∂b on the active set, where H is the objective's Hessian. For the
/// gaussian lasso this is constant, and the method is LARS with the lasso modification [1].
/// Otherwise the tangent predicts and Newton's method corrects [2], and points are added until
/// cubic Hermite interpolation between them is accurate.
///
/// Cost per knot, with k active terms: O(nk + k²) for the gaussian lasso and otherwise
/// O(nk² + k³), plus a screened search of the inactive terms.
///
/// [1] Efron, Hastie, Johnstone and Tibshirani (2004), Least angle regression, Annals of Statistics
///     32, 407–451.
/// [2] Park and Hastie (2007), L1-regularization path algorithm for generalized linear models,
///     Journal of the Royal Statistical Society B 69, 659–677.
class HomotopySolver final : public ModelPathSolver {
 public:
  explicit HomotopySolver(const Problem& problem);

  /// The same grid as GridSolver's.
  Vector make_default_grid(const Progress& progress) override;
  [[nodiscard]] Index unpenalized_count() override { return solver_.active().unpenalized_count(); }
  HomotopySolver* as_homotopy() override { return this; }
  /// After solve: the solution at a `lambda` in the last segment. It does not set `point_index`.
  std::pair<PathPoint, ModelStatistics> solve_in_last_segment(double lambda);

  ActiveSetSolver& active_set_solver() { return solver_; }

 private:
  struct SegmentEndpoint {
    double lambda;
    bool is_degenerate = false;
    SolveStatus status = SolveStatus::kConverged;
    /// The active set just above `lambda`.
    Indices terms;
    Vector values;
    Vector slopes;
  };

  PathTermination run(const PathOptions& options, const Progress& progress) override;

  // The steps at an endpoint.
  SegmentEndpoint evaluate_endpoint(double lambda, bool is_degenerate);
  void remove_zero_coefficients(double lambda);
  Segment update_active_set(double lambda);
  void add_slopes(PathPoint& point, const SegmentEndpoint& endpoint, const Vector& slopes_below);
  /// Tests for termination, and emits `model` if the criteria may choose it.
  void process_model(const ModelStatistics& model, const Indices& terms_above);

  // The steps between endpoints.
  SegmentEndpoint advance(Segment segment);
  /// Returns nothing if the step must be repeated.
  std::optional<SegmentEndpoint> try_step(Segment& segment);
  /// Adds the terms outside the strong set that violate at `lambda`. Returns whether there are any.
  bool extend_strong_set(double lambda);
  /// Adapts the step size to the interpolation error. Returns whether the step is acceptable.
  bool control_step_size(const Segment& segment, const SegmentEndpoint& endpoint,
                         bool is_full_step);
  double estimate_interpolation_error(const Segment& segment, const SegmentEndpoint& endpoint);
  void emit_interior_points(const Segment& segment, const SegmentEndpoint& endpoint);
  SegmentEndpoint skip_degenerate_knot(double lambda);

  void refactorize(double lambda);
  [[nodiscard]] bool needs_slopes() const { return !is_linear_ && options_.interpolates; }
  [[nodiscard]] bool has_required_lambda_below(double lambda) const;
  /// The next λ below `lambda` that must be a point of the path.
  [[nodiscard]] double find_next_required_lambda(double lambda) const;

  const Problem& problem_;
  ActiveSetSolver solver_;
  PathOptions options_;
  double tolerance_ = kTightTolerance;
  /// Whether the path is piecewise linear.
  bool is_linear_;
  double min_lambda_;
  /// Set at the last model. The path then continues only to the required λ.
  std::optional<PathTermination> termination_;
  double initial_lambda_ = 0;
  double null_deviance_ = 0;
  double completed_fraction_ = 0;
  /// The inactive terms whose slacks a segment tracks: those with |g_j| above (1 − margin) λ w_j.
  Indices strong_set_;
  /// It follows the recent step sizes.
  double strong_set_margin_ = 0.25;
  /// The largest fraction of λ that one step may cover.
  double max_relative_step_;
  Index short_step_count_ = 0;
  /// The relative step of the last skip_degenerate_knot; 0 after a regular step.
  double degenerate_step_ = 0;
};

}  // namespace riata
