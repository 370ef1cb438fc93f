// The contract of Penalty::make_groups: each function agrees with the penalty's value.
#include <gtest/gtest.h>

#include "numeric/box_projection.hpp"
#include "numeric/kernels.hpp"
#include "solver/face.hpp"
#include "solver/working_set_solver.hpp"
#include "support.hpp"

namespace riata {
namespace {

struct GroupedPenaltyCase {
  const char* name;
  double l1_ratio;
  Indices labels;
  bool has_limits;
};

const std::array kGroupedPenaltyCases{
    GroupedPenaltyCase{"lasso", 1, {}, false},
    GroupedPenaltyCase{"limited_ridge", 0, {}, true},
    GroupedPenaltyCase{"limited_lasso", 1, {}, true},
    GroupedPenaltyCase{"group_lasso", 1, {4, 4, 2, 4, 2, 4}, false},
    GroupedPenaltyCase{"limited_group_net", 0.4, {4, 4, 2, 4, 2, 4}, true},
};

class PenaltyGroupsContract : public testing::TestWithParam<GroupedPenaltyCase> {
 protected:
  static constexpr double kStep = 1e-6;
  static constexpr double kLambda = 0.1;

  /// Unequal factors and scales, with column 1 forced.
  static ProblemOptions make_options(const Vector& y) {
    ProblemOptions options{.response = {y},
                           .penalty_factors = (Vector(6) << 1, 0, 2, 0.5, 1, 3).finished(),
                           .l1_ratio = GetParam().l1_ratio,
                           .standardize = false,
                           .penalty_groups = GetParam().labels};
    if (GetParam().has_limits)
      options.limits = {Vector::Constant(6, -0.3), Vector::Constant(6, 0.4)};
    return options;
  }

  const Dataset data = make_random_data("gaussian", 30, 6, 1);
  const Problem problem{data.to_raw_matrix(), make_options(data.y)};
  const PenaltyGroups groups = problem.penalty->make_groups();
};

TEST_P(PenaltyGroupsContract, FaceMatchesFiniteDifferences) {
  const Vector b = 0.05 * make_random_vector(groups.size(), 2);
  const Face face(groups, b, kLambda);
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(b.size(), b.size());
  face.add_hessian(make_index_range(b.size()), get_column_pointers(hessian));
  const auto compute_gradient = [&](const Vector& x) {
    return Face(groups, x, kLambda).compute_gradient(x);
  };
  for (Index i = 0; i < b.size(); ++i) {
    const Vector unit = Vector::Unit(b.size(), i);
    const Vector above = b + kStep * unit;
    const Vector below = b - kStep * unit;
    EXPECT_NEAR(groups.compute_change(below, above) / (2 * kStep), compute_gradient(b)[i], 1e-7);
    const Vector column =
        kLambda * (compute_gradient(above) - compute_gradient(below)) / (2 * kStep);
    EXPECT_LT(compute_max_difference(face.multiply_hessian(unit), column), 1e-6);
    EXPECT_LT(compute_max_difference(hessian.col(i).head(i + 1), column.head(i + 1)), 1e-6);
    const Vector ones = Vector::Ones(b.size());
    const Vector solved = face.solve_block_diagonal(ones, unit + face.multiply_hessian(unit), ones);
    EXPECT_LT(compute_max_difference(solved, unit), 1e-12);
  }
}

TEST_P(PenaltyGroupsContract, ProximalStepMinimizesItsModel) {
  for (int seed = 0; seed < 20; ++seed) {
    const Vector g = 0.04 * seed * make_random_vector(groups.size(), seed);
    const Vector h = make_random_vector(groups.size(), 100 + seed).array().exp();
    const Vector x = groups.take_proximal_step(Vector::Zero(g.size()), g, h, kLambda);
    EXPECT_LT(groups.compute_kkt_residuals(x, g - h.cwiseProduct(x), kLambda).norm(), 1e-10);
    const auto evaluate = [&](const Vector& point) {
      return point.dot(h.cwiseProduct(point) / 2 - g) + kLambda * groups.compute_value(point);
    };
    for (int trial = 0; trial < 20; ++trial) {
      const Vector moved = x + 1e-3 * make_random_vector(x.size(), 200 + trial);
      EXPECT_GE(evaluate(moved.cwiseMax(groups.lower).cwiseMin(groups.upper)), evaluate(x));
    }
  }
}

// Stein's formula: the degrees of freedom are Σ ∂ŷ_i/∂y_i, with the penalty held fixed.
TEST_P(PenaltyGroupsContract, DegreesOfFreedomAreTheDivergenceOfTheFit) {
  const auto fit = [&](const Vector& y) {
    const auto family = make_family("gaussian", {y}, problem.weights, true);
    WorkingSetSolver solver(problem.design, *family, *problem.penalty);
    solver.solve(kLambda, 1e-14, Vector(solver.coefficients()));
    return std::pair{Vector(solver.loss().compute_predictor().array() + family->null_intercept()),
                     solver.compute_degrees_of_freedom()};
  };
  const auto [fitted, degrees_of_freedom] = fit(data.y);
  double divergence = 0;
  for (Index i = 0; i < data.y.size(); ++i)
    divergence += (fit(data.y + kStep * Vector::Unit(30, i)).first[i] - fitted[i]) / kStep;
  EXPECT_NEAR(degrees_of_freedom, divergence, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(, PenaltyGroupsContract, testing::ValuesIn(kGroupedPenaltyCases),
                         [](const auto& parameter) { return parameter.param.name; });

TEST(BoxProjection, SatisfiesItsOptimalityConditions) {
  constexpr Index kSize = 8;
  for (int seed = 0; seed < 50; ++seed) {
    const Eigen::MatrixXd x = make_random_matrix(kSize + 2, kSize, seed);
    const auto fill = [&](std::span<double* const> rows) {
      for (Index i = 0; i < kSize; ++i) {
        for (Index j = 0; j <= i; ++j) rows[i][j] = x.col(i).dot(x.col(j));
      }
    };
    Cholesky metric(kSize);
    metric.append(kSize, fill, IfDependent::kKeep);
    const Vector center = make_random_vector(kSize, seed);
    const auto [point, squared_distance] =
        project_on_box(center, Vector::Zero(kSize), Vector::Constant(kSize, 0.5),
                       [&](Index i) { return metric.solve(Vector::Unit(kSize, i)); });
    Vector residual = Vector::Zero(x.rows());
    for (Index j = 0; j < kSize; ++j) residual += (center[j] - point[j]) * x.col(j);
    EXPECT_NEAR(squared_distance, residual.squaredNorm(), 1e-8);
    for (Index j = 0; j < kSize; ++j) {
      const double negative_gradient = x.col(j).dot(residual);
      EXPECT_NEAR(std::clamp(point[j] + negative_gradient, 0.0, 0.5), point[j], 1e-8);
    }
  }
}

}  // namespace
}  // namespace riata
