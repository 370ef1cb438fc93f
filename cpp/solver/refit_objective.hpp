#pragma once

#include "numeric/cholesky.hpp"
#include "solver/damped_newton.hpp"
#include "solver/problem.hpp"

namespace riata {

/// A last Newton step that gains nothing, but changes some η_i by this much, is unbounded.
inline constexpr double kUnboundedPredictorChange = 0.1;

/// f(b) = 2L(Zb) + b'Ab + 2ε r₀'Zb on the columns `terms`, where A is `precision`, ε is
/// `prior_fraction` and r₀ is `null_residuals`. An empty `precision` means A = 0.
class RefitObjective final : public NewtonObjective {
 public:
  /// `factor` receives the Cholesky factor of the Hessian of f / 2. The iteration ends once a step
  /// predicts a decrease in the total deviance below `deviance_tolerance`.
  RefitObjective(const Problem& problem, const Indices& terms, const Eigen::MatrixXd& precision,
                 double prior_fraction, const Vector& null_residuals, Cholesky& factor,
                 double deviance_tolerance);

  /// Sets the current point, and returns f there.
  double set_coefficients(Vector values);
  /// At the current point. The first iteration needs it, or an approximation in `factor`.
  void factorize_hessian();

  std::optional<NewtonDirection> compute_direction(int iteration) override;
  double evaluate_step(double step_size) override;
  void accept_step() override;

  [[nodiscard]] const Vector& values() const { return values_; }
  [[nodiscard]] const Vector& predictor() const { return eta_; }
  /// The last direction, with the decrease in f that it predicts, and its largest |Δη_i|.
  [[nodiscard]] const Vector& direction() const { return direction_; }
  [[nodiscard]] double predicted_decrease() const { return predicted_decrease_; }
  [[nodiscard]] double max_predictor_change() const { return max_predictor_change_; }
  [[nodiscard]] Index factorization_count() const { return factorization_count_; }
  [[nodiscard]] Index iteration_count() const { return iteration_count_; }

 private:
  /// Sets the direction to the minimizer of the quadratic model within the problem's limits, and
  /// returns the decrease in f that it predicts.
  double solve_newton_step(const Vector& negative_gradient);
  [[nodiscard]] double evaluate(const Vector& eta, const Vector& values) const;
  [[nodiscard]] bool should_keep_factor(double previous_decrease) const;
  [[nodiscard]] Vector multiply_precision(const Vector& v) const;

  const Problem& problem_;
  const Indices& terms_;
  const Eigen::MatrixXd& precision_;
  double prior_fraction_;
  const Vector& null_residuals_;
  Cholesky& factor_;
  double deviance_tolerance_;
  Precision gram_precision_;
  Vector values_;
  Vector eta_;
  Vector direction_;
  Vector predictor_change_;
  Vector trial_values_;
  Vector trial_eta_;
  double predicted_decrease_ = 0;
  double max_predictor_change_ = 0;
  Index factorization_count_ = 0;
  Index iteration_count_ = 0;
};

}  // namespace riata
