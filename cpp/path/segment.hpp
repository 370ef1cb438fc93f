#pragma once

#include <optional>

#include "core/types.hpp"
#include "solver/active_set_solver.hpp"

namespace riata {

/// An interval of λ on which the active terms and their signs are constant, so that b(λ) is smooth.
///
/// It ends where the slack of a constraint reaches 0. An active term has the slack H_jj |b_j|, and
/// an inactive term of the strong set has two, λ w_j ∓ g_j, where H is the Hessian, w_j the entry
/// threshold and g the negative gradient. The root is found in the decrement δ = λ_start − λ: first
/// from the tangent, which is exact for a quadratic objective, then by secants, safeguarded by
/// bisection. Each trial costs one ActiveSetNewton::minimize.
class Segment {
 public:
  enum class End {
    kLimit,       ///< the lower limit of λ was reached
    kKnot,        ///< a term is about to enter or leave
    kDegenerate,  ///< the slacks do not determine the change in the active set
  };

  /// Starts at the solver's current point, where the Hessian must have been factorized. The KKT
  /// conditions are solved to tolerance · λ.
  Segment(ActiveSetSolver& solver, double lambda, const Indices& strong_set, double tolerance);

  /// λ, b and db/dλ at the start.
  [[nodiscard]] double lambda() const { return lambda_; }
  [[nodiscard]] const Vector& values() const { return start_.values; }
  [[nodiscard]] const Vector& slopes() const { return slopes_; }

  /// The position of an active term that is 0, and would take the wrong sign as λ decreases.
  [[nodiscard]] std::optional<Index> find_leaving_index() const;
  /// The inactive terms whose slack is 0, and would become negative as λ decreases.
  [[nodiscard]] Indices find_entering_columns() const;

  /// Moves the solver to the end of the segment, but not below `min_lambda`.
  End advance(double min_lambda);
  /// Where advance stopped.
  [[nodiscard]] double end_lambda() const { return end_lambda_; }

  /// Whether the active term at `position` is 0, given KKT residuals of up to `kkt_tolerance`.
  static bool is_at_zero(const ActiveSet& active, Index position, double kkt_tolerance,
                         double roundoff);

 private:
  struct Trial {
    /// δ. It is stored instead of λ, whose spacing may be too coarse to represent it.
    double decrement = 0;
    Vector values;
    Vector slacks;
  };
  /// The next δ to try, and its warm start.
  struct Prediction {
    double decrement;
    Vector values;
  };
  /// No slack is negative at δ = `feasible`, and one is at δ = `infeasible`.
  struct Bracket {
    double feasible = 0;
    double infeasible = kInfinity;
  };

  [[nodiscard]] Vector compute_constraint_slacks(const Vector& values, double lambda,
                                                 const Vector& negative_gradient) const;
  [[nodiscard]] Vector compute_slack_tolerances(double lambda) const;
  /// Adds to the slacks of the weakly active terms the amount by which they may become negative.
  [[nodiscard]] Trial relax_constraints(Trial trial) const;
  Trial solve_at_decrement(const Prediction& prediction, double tolerance);
  /// The tolerance of the first trial, if it need not be exact.
  [[nodiscard]] std::optional<double> get_loose_tolerance(double decrement) const;
  /// How the segment ends at a feasible trial, if it does.
  [[nodiscard]] std::optional<End> classify_trial(const Trial& trial,
                                                  const Vector& tolerances) const;
  /// The smallest δ at which a slack, extrapolated from `origin` with `rates`, is 0. Slacks that
  /// decrease more slowly than `min_rates` are ignored.
  [[nodiscard]] double find_first_root(const Trial& origin, const Vector& rates,
                                       const Vector& min_rates) const;
  [[nodiscard]] Prediction predict_from_tangent(const Trial& start) const;
  [[nodiscard]] Prediction predict_from_secant(const Trial& previous, const Trial& trial,
                                               const Vector& tolerances, bool is_first,
                                               Bracket bracket) const;

  ActiveSetSolver& solver_;
  double lambda_;
  double end_lambda_;
  double tolerance_;
  Indices strong_set_;
  /// ±H_jj for each active term that can leave.
  Vector slack_scales_;
  /// w_j for each constraint.
  Vector thresholds_;
  Vector slopes_;
  Trial start_;
  /// The derivative of each slack in δ, at the start.
  Vector slack_rates_;
  /// 1 for an inactive term that starts with zero slack but has not entered, as a duplicate does.
  Vector is_weakly_active_;
  /// Set by advance. A constraint is relaxed by λ · relaxation_rates_ + relaxation_floors_.
  double max_decrement_ = 0;
  Vector relaxation_rates_;
  Vector relaxation_floors_;
};

/// db/dλ = −H⁻¹ ∂P/∂b for the active terms. The Hessian must have been factorized at this point.
inline Vector compute_path_slopes(const ActiveSet& active) {
  return -active.hessian().solve_refined(active.compute_penalty_gradient(active.values()));
}

}  // namespace riata
