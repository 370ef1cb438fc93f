#include <gtest/gtest.h>

#include "solver/active_set_solver.hpp"
#include "solver/damped_newton.hpp"
#include "solver/refit.hpp"
#include "support.hpp"

namespace riata {
namespace {

/// H = D'D / n, where D subtracts 0.6 times the previous row.
class AutoregressiveHessian final : public PredictorHessian {
 public:
  [[nodiscard]] Vector multiply(const Vector& v) const override {
    const Index size = v.size();
    Vector product = v;
    product.tail(size - 1) -= 0.6 * v.head(size - 1);
    product.head(size - 1) -= 0.6 * Vector(product.tail(size - 1));
    return product / to_double(size);
  }
};

/// Generalized least squares, whose loss is not a sum over rows.
class AutoregressiveFamily final : public Family {
 public:
  explicit AutoregressiveFamily(Vector y) : Family({}, 0), y_(std::move(y)) {}
  [[nodiscard]] double compute_mean_deviance(const Vector& eta) const override {
    return (y_ - eta).dot(compute_negative_gradient(eta));
  }
  [[nodiscard]] Vector compute_negative_gradient(const Vector& eta) const override {
    return AutoregressiveHessian().multiply(y_ - eta);
  }
  [[nodiscard]] std::unique_ptr<PredictorHessian> compute_hessian(
      const Vector& /*eta*/) const override {
    return std::make_unique<AutoregressiveHessian>();
  }
  [[nodiscard]] WorkingWeights compute_working_weights(const Vector& eta) const override {
    return {Vector::Constant(eta.size(), 1 / to_double(eta.size()))};
  }
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    return Vector::Zero(eta.size());
  }
  [[nodiscard]] std::optional<double> score_held_out(
      std::string_view /*measure*/, const HeldOutPredictions& /*predictions*/) const override {
    return std::nullopt;
  }

 private:
  Vector y_;
};

TEST(ActiveSetSolver, SolvesANonSeparableFamily) {
  constexpr double kLambda = 0.05;
  const Dataset data = make_random_data("gaussian", 40, 12, 3);
  const Problem problem(data.to_raw_matrix(), {.response = {data.y}});
  const AutoregressiveFamily family(data.y);
  ActiveSetSolver solver(problem.design, family, *problem.penalty);
  EXPECT_EQ(solver.solve(kLambda, 1e-10), SolveStatus::kConverged);

  const Indices& terms = solver.active().terms();
  const Vector b = problem.layout.scatter(terms, solver.active().values());
  const Vector residuals =
      family.compute_negative_gradient(problem.design.multiply(make_index_range(13), b));
  EXPECT_GT(terms.size(), 3U);
  for (const Index j : problem.layout.candidates) {
    const double ratio = problem.design.copy_column(j).dot(residuals) / kLambda;
    EXPECT_LT(b[j] == 0 ? std::abs(ratio) - 1 : std::abs(ratio - std::copysign(1, b[j])), 1e-9);
  }

  // A Newton solve with the operator's Gram matrix recovers the coefficients from Z'HZb.
  const AutoregressiveHessian hessian;
  const Vector product = problem.design.multiply_transpose(
      terms, hessian.multiply(problem.design.multiply(terms, b(terms))));
  const Cholesky factor = hessian.factorize_gram(problem.design, terms);
  EXPECT_LT(compute_max_difference(factor.solve(product), b(terms)), 1e-12);
  EXPECT_LT(compute_max_difference(hessian.compute_gram_diagonal(problem.design, terms),
                                   to_vector(factor.diagonal())),
            1e-12);
}

/// f(x) = √(1 + x²), on which undamped Newton steps diverge from |x| > 1.
class HyperbolaObjective final : public NewtonObjective {
 public:
  explicit HyperbolaObjective(double direction_sign) : direction_sign_(direction_sign) {}
  std::optional<NewtonDirection> compute_direction(int /*iteration*/) override {
    return std::abs(x) < 1e-9 ? std::nullopt : std::optional(NewtonDirection{});
  }
  double evaluate_step(double step_size) override {
    trial_ = x - direction_sign_ * step_size * x * (1 + x * x);
    return std::hypot(1, trial_);
  }
  void accept_step() override { x = trial_; }

  double x = 5;

 private:
  double direction_sign_;
  double trial_ = 0;
};

TEST(DampedNewton, ReportsWhyItStopped) {
  const auto minimize = [](double direction_sign, int max_iterations) {
    HyperbolaObjective objective(direction_sign);
    return minimize_damped_newton(objective, std::hypot(1, objective.x), {max_iterations});
  };
  EXPECT_EQ(minimize(1, 50).status, SolveStatus::kConverged);
  EXPECT_EQ(minimize(1, 50).value, 1);
  EXPECT_EQ(minimize(1, 1).status, SolveStatus::kIterationLimit);
  EXPECT_EQ(minimize(-1, 50).status, SolveStatus::kStalled);
}

TEST(Problem, WithAppendedColumnsFitsLikeTheWholeMatrix) {
  const Dataset data = make_random_data("poisson", 50, 6, 2);
  Vector counts = Vector::Constant(50, 2);
  counts.head(9).setZero();
  const ProblemOptions options{
      .family = "poisson", .response = {data.y}, .penalty_factors = Vector::Ones(4)};
  const Problem narrow(Dataset{data.x.leftCols(4)}.to_raw_matrix(), options);
  const Problem fold(narrow, counts, 1);
  const Problem appended(fold, Dataset{data.x.rightCols(2)}.to_raw_matrix());
  const Problem whole(data.to_raw_matrix(),
                      {.family = "poisson", .response = {data.y}, .frequencies = counts});
  const auto fit = [](const Problem& problem) {
    Refitter refitter(problem);
    const Refit refit = refitter.fit(problem.layout.candidates, refitter.null_fit());
    return problem.design.unstandardize_coefficients(refit.terms, refit.values);
  };
  EXPECT_EQ(appended.layout.candidates, make_index_range(6));
  EXPECT_LT(compute_max_difference(fit(appended), fit(whole)), 1e-10);
}

}  // namespace
}  // namespace riata
