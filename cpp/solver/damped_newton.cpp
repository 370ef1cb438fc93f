#include "solver/damped_newton.hpp"

#include <cmath>

namespace riata {
namespace {

/// Returns f at the first acceptable step, if there is one.
std::optional<double> backtrack(NewtonObjective& objective, const NewtonDirection& direction,
                                double max_value) {
  constexpr int kMaxTrials = 26;
  double step_size = direction.initial_step_size;
  for (int trial = 0; trial < kMaxTrials; ++trial, step_size /= 3) {
    const double value = objective.evaluate_step(step_size);
    if (value <= max_value || step_size <= direction.safe_step_size) return value;
  }
  return std::nullopt;
}

}  // namespace

NewtonSummary minimize_damped_newton(NewtonObjective& objective, double value,
                                     const NewtonOptions& options) {
  constexpr double kMinRelativeDecrease = 1e-14;
  double previous_error = std::numeric_limits<double>::infinity();
  int stalled_iterations = 0;
  for (int iteration = 0; iteration < options.max_iterations; ++iteration) {
    const std::optional<NewtonDirection> direction = objective.compute_direction(iteration);
    if (!direction) return {SolveStatus::kConverged, value};
    const std::optional<double> next_value =
        backtrack(objective, *direction, value + options.objective_tolerance * std::abs(value));
    if (!next_value) return {SolveStatus::kStalled, value};
    objective.accept_step();

    const bool has_progressed = *next_value < value - kMinRelativeDecrease * std::abs(value) ||
                                direction->gradient_error < previous_error / 2;
    stalled_iterations = has_progressed ? 0 : stalled_iterations + 1;
    previous_error = direction->gradient_error;
    value = *next_value;
    if (stalled_iterations >= options.max_stalled_iterations) return {SolveStatus::kStalled, value};
  }
  return {SolveStatus::kIterationLimit, value};
}

}  // namespace riata
