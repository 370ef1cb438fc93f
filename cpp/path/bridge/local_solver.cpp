#include "path/bridge/local_solver.hpp"

#include <algorithm>
#include <utility>

#include "path/bridge/power_penalty.hpp"
#include "solver/damped_newton.hpp"
#include "solver/woodbury_solver.hpp"

namespace riata {

class LocalSolver::Objective final : public NewtonObjective {
 public:
  /// `fit` is the current point, and is updated in place.
  Objective(const LocalSolver& solver, BridgeFit& fit, double lambda)
      : solver_(solver),
        loss_(*solver.loss_),
        fit_(fit),
        lambda_(lambda),
        exponent_(solver.exponent_),
        unpenalized_count_(std::ssize(solver.null_fit_.terms)),
        stops_at_zero_(exponent_ < 2 && lambda > 0) {}

  double evaluate(const Vector& values) {
    negative_gradient_ = loss_.set_coefficients(fit_.terms, values);
    double total = loss_.compute_mean_deviance() / 2;
    for (Index i = 0; i < values.size(); ++i) total += make_term_penalty(i).value(values[i]);
    return total;
  }

  std::optional<NewtonDirection> compute_direction(int /*iteration*/) override {
    constexpr double kStationarityTolerance = 1e-9;
    if (fit_.terms.empty()) return std::nullopt;
    loss_.update_hessian();
    const NewtonSystem system = build_system();
    const double roundoff = solver_.gradient_roundoff_ + 1e-15 * fit_.values.norm();
    fit_.error = system.max_residual /
                 (negative_gradient_.lpNorm<Eigen::Infinity>() + roundoff / kStationarityTolerance);
    if (fit_.error <= kStationarityTolerance) return std::nullopt;
    direction_ = solve_system(system);
    return NewtonDirection{.gradient_error = fit_.error};
  }

  double evaluate_step(double step_size) override {
    trial_values_ = fit_.values + step_size * direction_;
    for (Index i = unpenalized_count_; stops_at_zero_ && i < trial_values_.size(); ++i) {
      if (trial_values_[i] * fit_.values[i] < 0) trial_values_[i] = 0;
    }
    return evaluate(trial_values_);
  }

  void accept_step() override {
    fit_.values.swap(trial_values_);
    if (!stops_at_zero_ || exponent_ > 1) return;
    for (Index i = fit_.values.size() - 1; i >= unpenalized_count_; --i) {
      if (fit_.values[i] != 0) continue;
      fit_.terms.erase(fit_.terms.begin() + i);
      erase(fit_.values, i);
      erase(negative_gradient_, i);
    }
  }

 private:
  /// (H + diag(penalty_curvatures)) d = residuals
  struct NewtonSystem {
    Vector residuals;
    Vector penalty_curvatures;
    double max_residual;
  };

  [[nodiscard]] PowerPenalty make_term_penalty(Index position) const {
    return {lambda_ * solver_.compute_penalty_weight(fit_.terms[position]), exponent_};
  }

  [[nodiscard]] NewtonSystem build_system() const {
    // Near ν = 1 a smaller optimum may have no double that satisfies its condition.
    constexpr double kMinResolvableOptimum = 1e-30;
    const Index size = fit_.values.size();
    const Vector hessian_diagonal =
        exponent_ > 1 ? loss_.compute_hessian_diagonal(fit_.terms) : Vector();
    NewtonSystem system{negative_gradient_, Vector::Zero(size),
                        negative_gradient_.head(unpenalized_count_).lpNorm<Eigen::Infinity>()};
    for (Index i = unpenalized_count_; i < size; ++i) {
      const PowerPenalty penalty = make_term_penalty(i);
      const double b = fit_.values[i];
      system.residuals[i] -= penalty.derivative(b);
      double residual = std::abs(system.residuals[i]);
      if (exponent_ < 1) {
        system.penalty_curvatures[i] = b == 0 ? 0 : penalty.second_derivative(b);
      } else {
        const double h = std::max(hessian_diagonal[i], 1e-100);
        const double optimum = penalty.compute_proximal_point(h, h * b + negative_gradient_[i]);
        system.penalty_curvatures[i] =
            std::clamp(compute_secant_curvature(penalty, b, optimum), 1e-12 * h, 1e100);
        if (!(std::abs(optimum) > kMinResolvableOptimum)) residual = h * std::abs(b);
      }
      system.max_residual = std::max(system.max_residual, residual);
    }
    return system;
  }

  /// For ν > 1 the second derivative at 0 is infinite or 0, so it is replaced by the secant of the
  /// derivative between `b` and the coordinate-wise `optimum`.
  static double compute_secant_curvature(const PowerPenalty& penalty, double b, double optimum) {
    constexpr double kMinRelativeSpan = 1e-6;
    if (std::abs(optimum - b) <= kMinRelativeSpan * std::abs(b))
      return b == 0 ? kInfinity : penalty.second_derivative(b);
    return (penalty.derivative(optimum) - penalty.derivative(b)) / (optimum - b);
  }

  // Where a concave penalty makes the Hessian indefinite, the penalty is linearized.
  [[nodiscard]] Vector solve_system(const NewtonSystem& system) const {
    const Matrix& design = solver_.problem_.design;
    const Index size = system.residuals.size();
    const Vector* weights = loss_.predictor_hessian().diagonal_weights();
    if (exponent_ > 1 && size > design.row_count() + 20 && weights != nullptr) {
      WoodburySolver woodbury(design);
      woodbury.append(fit_.terms, system.penalty_curvatures);
      woodbury.factorize(*weights, 1);
      return woodbury.solve(system.residuals);
    }
    Cholesky factor(size);
    const auto fill_loss = [&](std::span<double* const> rows) {
      loss_.add_hessian(fit_.terms, Precision::kFloat64, rows);
    };
    const auto fill_objective = [&](std::span<double* const> rows) {
      fill_loss(rows);
      for (Index i = 0; i < size; ++i) rows[i][i] += system.penalty_curvatures[i];
    };
    factor.append(size, fill_objective, exponent_ < 1 ? IfDependent::kReject : IfDependent::kKeep);
    if (factor.size() < size) {
      factor.truncate(0);
      factor.append(size, fill_loss, IfDependent::kKeep);
    }
    return factor.solve(system.residuals);
  }

  const LocalSolver& solver_;
  Loss& loss_;
  BridgeFit& fit_;
  double lambda_;
  double exponent_;
  Index unpenalized_count_;
  /// Whether a step that would change a coefficient's sign sets it to 0.
  bool stops_at_zero_;
  Vector negative_gradient_;
  Vector direction_;
  Vector trial_values_;
};

LocalSolver::LocalSolver(const Problem& problem, double exponent)
    : problem_(problem),
      exponent_(exponent),
      loss_(make_loss(problem.design, *problem.family)),
      null_fit_{problem.layout.unpenalized} {
  constexpr double kRelativeRoundoff = 1e-14;
  problem.design.factorize_gram(null_fit_.terms, problem.weights.normalized(),
                                IfDependent::kReject);
  null_fit_.values.setZero(std::ssize(null_fit_.terms));
  gradient_roundoff_ = kRelativeRoundoff * (std::sqrt(compute_mean_deviance(null_fit_)) +
                                            problem.family->compute_cancellation_scale());
  null_fit_ = minimize(null_fit_, 0);
}

BridgeFit LocalSolver::minimize(BridgeFit start, double lambda, int max_iterations) {
  BridgeFit fit = std::move(start);
  Objective objective(*this, fit, lambda);
  const NewtonSummary summary = minimize_damped_newton(objective, objective.evaluate(fit.values),
                                                       {.max_iterations = max_iterations,
                                                        .max_stalled_iterations = 4,
                                                        .objective_tolerance = 1e-13});
  fit.objective = summary.value;
  fit.status = summary.status;
  if (fit.terms.empty()) fit.error = 0;
  return fit;
}

CandidateDerivatives LocalSolver::compute_candidate_derivatives(const BridgeFit& fit) {
  const Indices& candidates = problem_.layout.candidates;
  loss_->set_coefficients(fit.terms, fit.values);
  loss_->update_hessian();
  return {loss_->compute_negative_gradient(candidates),
          loss_->compute_hessian_diagonal(candidates)};
}

double LocalSolver::compute_mean_deviance(const BridgeFit& fit) {
  loss_->set_coefficients(fit.terms, fit.values);
  return loss_->compute_mean_deviance();
}

}  // namespace riata
