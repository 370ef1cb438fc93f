// The contract of Penalty: every function agrees with finite differences of its value.
#include <gtest/gtest.h>

#include "numeric/kernels.hpp"
#include "solver/active_set_solver.hpp"
#include "support.hpp"

namespace riata {
namespace {

struct PenaltyImplementation {
  const char* name;
  ProblemOptions options;
};

const std::array kPenaltyImplementations{
    PenaltyImplementation{"lasso", {.l1_ratio = 1}},
    PenaltyImplementation{"elastic_net", {.l1_ratio = 0.4}},
    PenaltyImplementation{"ridge", {.l1_ratio = 0}},
};

class PenaltyContract : public testing::TestWithParam<PenaltyImplementation> {
 protected:
  static constexpr double kStep = 1e-6;

  /// Unequal factors and scales, with column 1 forced.
  static ProblemOptions make_options(const Vector& y) {
    ProblemOptions options = GetParam().options;
    options.response.y = y;
    options.penalty_factors = (Vector(6) << 1, 0, 2, 0.5, 1, 3).finished();
    options.standardize = false;
    return options;
  }

  [[nodiscard]] Vector compute_subgradient(const Indices& active_terms, const Vector& b) const {
    Vector subgradient(b.size());
    for (Index i = 0; i < b.size(); ++i)
      subgradient[i] = penalty.compute_entry_subgradient(active_terms[i], b[i]);
    return subgradient;
  }
  [[nodiscard]] double evaluate(const Indices& active_terms, const Vector& b) const {
    return penalty.compute_value({active_terms, b, compute_subgradient(active_terms, b)});
  }
  [[nodiscard]] Vector compute_gradient(const Vector& b) const {
    return penalty.compute_gradient({terms, b, compute_subgradient(terms, b)});
  }

  const Dataset data = make_random_data("gaussian", 30, 6, 1);
  const Problem problem{data.to_raw_matrix(), make_options(data.y)};
  const SeparablePenalty& penalty = *problem.penalty->as_separable();
  const Indices terms{6, 1, 4, 0, 5};
  const Vector values = (Vector(5) << 0.3, -1, 0.7, -0.2, 1.5).finished();
};

TEST_P(PenaltyContract, DerivativesMatchFiniteDifferences) {
  constexpr double kLambda = 0.7;
  const Vector gradient = compute_gradient(values);
  EXPECT_EQ(gradient.head(2), Vector::Zero(2));
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(5, 5);
  penalty.add_hessian(terms, values, kLambda, get_column_pointers(hessian));
  for (Index i = 0; i < values.size(); ++i) {
    const Vector above = values + kStep * Vector::Unit(5, i);
    const Vector below = values - kStep * Vector::Unit(5, i);
    EXPECT_NEAR((evaluate(terms, above) - evaluate(terms, below)) / (2 * kStep), gradient[i], 1e-8);
    const Vector column =
        kLambda * (compute_gradient(above) - compute_gradient(below)) / (2 * kStep);
    EXPECT_LT(compute_max_difference(hessian.col(i).head(i + 1), column.head(i + 1)), 1e-8);
    if (const Vector* diagonal = penalty.hessian_diagonal()) {
      EXPECT_NEAR(kLambda * (*diagonal)[terms[i]], column[i], 1e-8);
    }
  }
  EXPECT_EQ(penalty.traits().is_piecewise_linear, hessian.isZero(0));
  EXPECT_EQ(penalty.traits().is_strictly_convex, hessian.diagonal().tail(3).minCoeff() > 0);
}

TEST_P(PenaltyContract, ViolationIsTheRateOfDecreaseFromZero) {
  constexpr double kLambda = 0.3;
  for (const Index term : problem.layout.candidates) {
    for (const double negative_gradient : {-2.0, -0.01, 0.05, 1.0}) {
      const Vector step = Vector::Constant(1, std::copysign(1e-9, negative_gradient));
      const double decrease = negative_gradient * step[0] - kLambda * evaluate({term}, step);
      const double violation = penalty.compute_violation(term, negative_gradient, kLambda);
      EXPECT_NEAR(violation, decrease / 1e-9, 1e-8);
      EXPECT_TRUE(violation <= 0 ||
                  std::abs(negative_gradient) > kLambda * penalty.entry_thresholds()[term]);
    }
  }
}

TEST_P(PenaltyContract, MaxStepEndsAtTheFirstKink) {
  const Vector subgradient = compute_subgradient(terms, values);
  const Vector direction = (Vector(5) << -9, 9, -1, -1, -6).finished();
  const MaxStep step = penalty.find_max_step({terms, values, subgradient}, direction);
  const bool is_smooth = penalty.traits().l1_fraction == 0;
  EXPECT_EQ(step.step_size, is_smooth ? 1 : 0.25);
  EXPECT_EQ(step.blocking_index, is_smooth ? std::nullopt : std::optional<Index>(4));
  EXPECT_FALSE(penalty.find_max_step({terms, values, subgradient}, direction / 10).blocking_index);
}

// Stein's formula: the degrees of freedom are Σ ∂ŷ_i/∂y_i, with the penalty held fixed.
TEST_P(PenaltyContract, DegreesOfFreedomAreTheDivergenceOfTheFit) {
  constexpr double kLambda = 0.1;
  const auto fit = [&](const Vector& y) {
    const auto family = make_family("gaussian", {y}, problem.weights, true);
    ActiveSetSolver solver(problem.design, *family, penalty);
    solver.solve(kLambda, 1e-14);
    solver.active().hessian().refactorize(Precision::kFloat64);
    return std::pair{Vector(solver.loss().compute_predictor().array() + family->null_intercept()),
                     solver.active().hessian().compute_degrees_of_freedom()};
  };
  const auto [fitted, degrees_of_freedom] = fit(data.y);
  double divergence = 0;
  for (Index i = 0; i < data.y.size(); ++i)
    divergence += (fit(data.y + kStep * Vector::Unit(30, i)).first[i] - fitted[i]) / kStep;
  EXPECT_NEAR(degrees_of_freedom, divergence, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(, PenaltyContract, testing::ValuesIn(kPenaltyImplementations),
                         [](const auto& parameter) { return parameter.param.name; });

}  // namespace
}  // namespace riata
