#include "solver/active_set_newton.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/kernels.hpp"

namespace riata {

ActiveSetNewton::ActiveSetNewton(Loss& loss, const SeparablePenalty& penalty, ActiveSet& active)
    : loss_(loss),
      penalty_(penalty),
      active_(active),
      is_quadratic_(loss.is_quadratic() && penalty.traits().is_piecewise_linear),
      residual_scale_(std::sqrt(loss.compute_mean_deviance())) {}

double ActiveSetNewton::estimate_roundoff_error() const {
  const auto& diagonal = active_.hessian().diagonal();
  const double curvature =
      diagonal.empty() ? 1
                       : Eigen::Map<const Vector>(diagonal.data(), std::ssize(diagonal)).maxCoeff();
  return estimate_gradient_roundoff(curvature, residual_scale_, active_.values().norm());
}

Vector ActiveSetNewton::compute_kkt_residuals(double lambda) const {
  Vector residuals = active_.compute_penalty_gradient(active_.values());
  residuals = active_.negative_gradient() - lambda * residuals;
  return residuals;
}

Vector ActiveSetNewton::compute_refined_coefficients(double lambda) {
  if (is_quadratic_) return active_.values();
  return active_.values() + active_.hessian().compute_direction(compute_kkt_residuals(lambda));
}

double ActiveSetNewton::compute_scaled_kkt_error(const Vector& residuals, double tolerance) const {
  const double roundoff = estimate_roundoff_error();
  const Vector& scales = penalty_.scaling().solver_tolerance_scales;
  double max_error = 0;
  for (Index i = 0; i < residuals.size(); ++i) {
    const double term_tolerance = std::max(tolerance * scales[active_.terms()[i]], roundoff);
    max_error = std::max(max_error, std::abs(residuals[i]) / term_tolerance);
  }
  return max_error;
}

MaxStep ActiveSetNewton::run_ratio_test(const Vector& values, const Vector& direction,
                                        AtZero at_zero) const {
  return at_zero == AtZero::kLeave ? penalty_.find_max_step(active_.view(values), direction)
                                   : MaxStep{};
}

void ActiveSetNewton::minimize(double lambda, double tolerance, AtZero at_zero) {
  active_.hessian().set_lambda(lambda);
  status_ = iterate(lambda, tolerance, at_zero);
}

SolveStatus ActiveSetNewton::iterate(double lambda, double tolerance, AtZero at_zero) {
  constexpr int kMaxIterations = 2000;
  // A step that gains fewer decimal digits than this counts in part as an extra step.
  constexpr double kExpectedDigitsPerStep = 1.5;
  // Multiples of the roundoff error at which a short stall, and a long one, end the iteration.
  constexpr double kShortStallTolerance = 8;
  constexpr double kLongStallTolerance = 1e4;
  const int max_stalled_iterations = is_quadratic_ ? 2 : 10;
  HessianFactorization& hessian = active_.hessian();

  double best_error = kInfinity;
  double previous_error = 0;
  int stalled_iterations = 0;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    Vector residuals = compute_kkt_residuals(lambda);
    const double error = compute_scaled_kkt_error(residuals, tolerance * lambda);
    if (error <= 1) return SolveStatus::kConverged;
    if (iteration > 0) {
      const double digits = std::log10(previous_error / error);
      extra_step_count_ += std::clamp(1 - digits / kExpectedDigitsPerStep, 0.0, 1.0);
    }
    previous_error = error;
    stalled_iterations = error < best_error / 2 ? 0 : stalled_iterations + 1;
    if (stalled_iterations == 0) best_error = error;

    if (stalled_iterations >= max_stalled_iterations) {
      const bool is_long_stall = stalled_iterations > 2 * max_stalled_iterations;
      const double stall_tolerance = is_long_stall ? kLongStallTolerance : kShortStallTolerance;
      if (residuals.cwiseAbs().maxCoeff() < stall_tolerance * estimate_roundoff_error())
        return SolveStatus::kConverged;
      if (stalled_iterations % max_stalled_iterations == 0)
        hessian.refactorize(Precision::kFloat64);
    } else if (!is_quadratic_ && extra_step_count_ > hessian.estimate_refactorization_cost()) {
      hessian.refactorize(Precision::kInt16);
      extra_step_count_ = 0;
    }

    const Index previous_size = active_.size();
    if (is_quadratic_) {
      take_exact_step(residuals, at_zero);
    } else {
      take_quasi_newton_step(lambda, residuals, at_zero);
    }
    if (active_.size() < previous_size) best_error = kInfinity;
  }
  return SolveStatus::kIterationLimit;
}

// A step of size t multiplies the residuals by 1 − t, so terms leave without a pass over the data.
void ActiveSetNewton::take_exact_step(Vector& residuals, AtZero at_zero) {
  Vector values = active_.values();
  while (true) {
    const Vector direction = active_.hessian().solve(residuals);
    const auto [step_size, blocking_index] = run_ratio_test(values, direction, at_zero);
    values += step_size * direction;
    if (!blocking_index) break;
    residuals *= 1 - step_size;
    erase(values, *blocking_index);
    erase(residuals, *blocking_index);
    active_.remove(*blocking_index);
  }
  active_.set_coefficients(values);
}

void ActiveSetNewton::take_quasi_newton_step(double lambda, Vector& residuals, AtZero at_zero) {
  const Vector direction = active_.hessian().compute_direction(residuals);
  const MaxStep max_step = run_ratio_test(active_.values(), direction, at_zero);
  if (max_step.step_size > 0) {
    const double step_size = run_line_search(lambda, direction, max_step, residuals);
    active_.hessian().add_secant_pair(step_size, residuals);
    if (step_size < max_step.step_size) return;
  }
  if (max_step.blocking_index) active_.remove(*max_step.blocking_index);
}

// Backtracking line search on f(t) = objective(b + t · direction), using only f′. Accepts t if
// f′(t) ≤ 0, which implies f(t) < f(0) by convexity. Also accepts f′(t) ≤ |f′(0)| / 2 if
// max |Δη| ≤ 1, assuming |l‴| ≤ l″ (generalized self-concordance), so that l″ changes by at most a
// factor e. Returns t.
double ActiveSetNewton::run_line_search(double lambda, const Vector& direction, MaxStep max_step,
                                        Vector& residuals) {
  constexpr int kMaxTrials = 60;
  const Vector start = active_.values();
  const double initial_derivative = -dot(direction, residuals);
  const double roundoff = estimate_roundoff_error() * direction.lpNorm<1>();
  double step_size = max_step.step_size;
  Vector values = start + step_size * direction;
  if (max_step.blocking_index) values[*max_step.blocking_index] = 0;
  double max_predictor_change = 0;
  for (int trial = 0;; ++trial) {
    active_.set_coefficients(values);
    residuals = compute_kkt_residuals(lambda);
    const double derivative = -dot(direction, residuals);
    if (derivative <= 0 || trial == kMaxTrials) return step_size;
    if (trial == 0) max_predictor_change = loss_.compute_max_predictor_change();
    if (max_predictor_change <= 1 && derivative <= roundoff - initial_derivative / 2)
      return step_size;
    const double secant_root = initial_derivative / (initial_derivative - derivative);
    const double contraction = std::isfinite(derivative) ? std::clamp(secant_root, 0.1, 0.9) : 0.1;
    step_size *= contraction;
    max_predictor_change *= contraction;
    values = start + step_size * direction;
    ++extra_step_count_;
  }
}

}  // namespace riata
