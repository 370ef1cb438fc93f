// Newton's method with a backtracking line search, for objectives on a fixed set of terms.
//
// Each iteration takes the direction d = −H⁻¹∇f, and divides the step size t by 3 until
// f(b + td) ≤ f(b). With k terms, forming and factorizing H costs O(nk² + k³).
#pragma once

#include <limits>
#include <optional>

#include "solver/convergence.hpp"

namespace riata {

struct NewtonDirection {
  double initial_step_size = 1;
  /// A step up to this size is accepted without a decrease in f, which roundoff may hide.
  double safe_step_size = 0;
  /// A measure of the gradient. An iteration that halves it does not count as stalled.
  double gradient_error = 0;
};

/// An objective f, with a current point and a current direction.
class NewtonObjective {
 public:
  NewtonObjective() = default;
  NewtonObjective(const NewtonObjective&) = delete;
  NewtonObjective& operator=(const NewtonObjective&) = delete;
  virtual ~NewtonObjective() = default;

  /// Sets the direction at the current point. There is none if the point has converged.
  virtual std::optional<NewtonDirection> compute_direction(int iteration) = 0;
  /// f(b + step_size · d)
  virtual double evaluate_step(double step_size) = 0;
  /// Moves to the point that was evaluated last.
  virtual void accept_step() = 0;
};

struct NewtonOptions {
  int max_iterations;
  int max_stalled_iterations = std::numeric_limits<int>::max();
  /// The relative increase in f that the line search attributes to roundoff.
  double objective_tolerance = 0;
};

struct NewtonSummary {
  SolveStatus status;
  /// f at the final point.
  double value;
};

/// `value` is f at the objective's current point.
NewtonSummary minimize_damped_newton(NewtonObjective& objective, double value,
                                     const NewtonOptions& options);

}  // namespace riata
