#include "solver/active_set_solver.hpp"

#include <algorithm>
#include <cmath>

namespace riata {

ActiveSetSolver::ActiveSetSolver(const Matrix& design, const Family& family, const Penalty& penalty)
    : penalty_(*penalty.as_separable()),
      max_active_size_(penalty.traits().is_strictly_convex
                           ? penalty.layout().coefficient_count()
                           : std::min(design.row_count(), penalty.layout().coefficient_count())),
      loss_(make_loss(design, family)),
      active_(design, *loss_, penalty_),
      newton_(*loss_, penalty_, active_) {
  newton_.minimize(0, 0, AtZero::kCross);
  const double min_gradient = kZeroGradientTolerance * newton_.estimate_roundoff_error();
  const auto [terms, negative_gradient] = loss_->find_kkt_violations(0, active_.entry_thresholds());
  double max_ratio = 0;
  for (Index i = 0; i < negative_gradient.size(); ++i) {
    const double magnitude = std::abs(negative_gradient[i]);
    if (magnitude < min_gradient) continue;
    max_ratio = std::max(max_ratio, magnitude / penalty.scaling().penalty_factors[terms[i]]);
  }
  const double l1_fraction = penalty.traits().l1_fraction;
  lambda_max_ = max_ratio / std::max(l1_fraction, kMinL1Fraction);
  null_lambda_ = max_ratio > 0 ? max_ratio / l1_fraction : 0;
}

// Returns the inactive columns that violate the KKT conditions by more than `tolerance * lambda`,
// in decreasing order of |gradient| / penalty factor. Returns at most 4 + active size / 4 (all of
// them under a smooth penalty), because correlated columns often stop violating once one is active.
KktViolations ActiveSetSolver::select_entering_columns(double lambda, double tolerance) {
  const auto [terms, negative_gradient] =
      loss_->find_kkt_violations(lambda, active_.entry_thresholds());
  const PenaltyScaling& scaling = penalty_.scaling();
  const double roundoff = 4 * newton_.estimate_roundoff_error();
  Indices positions;
  Vector ratios(negative_gradient.size());
  for (Index i = 0; i < ratios.size(); ++i) {
    const Index term = terms[i];
    ratios[i] = std::abs(negative_gradient[i]) / scaling.penalty_factors[term];
    if (penalty_.compute_violation(term, negative_gradient[i], lambda) >
        std::max(tolerance * lambda * scaling.solver_tolerance_scales[term], roundoff))
      positions.push_back(i);
  }
  positions = gather(positions, argsort_descending(ratios(positions)));
  const Index capacity = std::max<Index>(max_active_size_ - active_.size(), 1);
  const Index batch_size = penalty_.traits().l1_fraction == 0 ? capacity : 4 + active_.size() / 4;
  positions.resize(std::min({std::ssize(positions), batch_size, capacity}));
  return {gather(terms, positions), negative_gradient(positions)};
}

SolveStatus ActiveSetSolver::solve(double lambda, double tolerance) {
  // Most violations show long before convergence, so the first iterations are solved loosely.
  constexpr double kInitialTolerance = 0.03;
  constexpr double kToleranceReduction = 30;
  double inner_tolerance =
      newton_.is_quadratic()
          ? tolerance
          : std::max(kInitialTolerance * penalty_.traits().l1_fraction, tolerance);
  const Index max_iterations = 100 + 10 * max_active_size_;
  for (Index iteration = 0; iteration < max_iterations; ++iteration) {
    newton_.minimize(lambda, inner_tolerance, AtZero::kLeave);
    const KktViolations entering =
        select_entering_columns(lambda, std::max(inner_tolerance / 8, tolerance));
    if (entering.terms.empty()) {
      if (inner_tolerance <= tolerance) return newton_.status();
      inner_tolerance = tolerance;
    } else if (active_.add(entering, IfDependent::kReject) > 0) {
      inner_tolerance =
          std::min(inner_tolerance, std::max(inner_tolerance / kToleranceReduction, tolerance));
    } else if (inner_tolerance > kTightTolerance) {
      // The violation of a dependent column may be due to the residuals of the active terms.
      inner_tolerance = kTightTolerance;
    } else {
      // Its small pivot makes the next step exchange it for a term that it depends on.
      active_.add({{entering.terms[0]}, entering.negative_gradient.head(1)}, IfDependent::kKeep);
    }
  }
  return SolveStatus::kIterationLimit;
}

double ActiveSetSolver::compute_kkt_error(double lambda) {
  const Vector& scales = penalty_.scaling().kkt_scales;
  double max_residual = 0;
  const Vector residuals = newton_.compute_kkt_residuals(lambda);
  for (Index i = 0; i < active_.size(); ++i) {
    const bool has_wrong_sign = active_.values()[i] * active_.l1_subgradient()[i] < 0;
    if (has_wrong_sign || std::isnan(residuals[i])) return kInfinity;
    max_residual = std::max(max_residual, std::abs(residuals[i]) / scales[active_.terms()[i]]);
  }
  const auto [terms, negative_gradient] =
      loss_->find_kkt_violations(lambda, active_.entry_thresholds());
  for (Index i = 0; i < negative_gradient.size(); ++i) {
    const double violation = penalty_.compute_violation(terms[i], negative_gradient[i], lambda);
    max_residual = std::max(max_residual, violation / scales[terms[i]]);
  }
  // At λ = 0 the error is relative to lambda_max.
  const double divisor = lambda > 0 ? lambda : lambda_max_;
  return divisor > 0 ? (max_residual + newton_.estimate_roundoff_error()) / divisor : 0;
}

}  // namespace riata
