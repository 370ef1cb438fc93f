#include <gtest/gtest.h>

#include "jobs/select.hpp"
#include "path/bridge/bridge_solver.hpp"
#include "path/grid_solver.hpp"
#include "path/homotopy_solver.hpp"
#include "support.hpp"

namespace riata {
namespace {

double compute_standard_deviation(const Eigen::ArrayXd& values) {
  return std::sqrt((values - values.mean()).square().mean());
}

/// The loss's negative gradient and the coefficients, on standardized columns with the intercept
/// last, from the raw data alone.
std::pair<Vector, Vector> evaluate_point(const Dataset& data, const std::string& family,
                                         const PathPoint& point) {
  const Index p = data.x.cols();
  Vector b = Vector::Zero(p + 1);
  b(point.terms) = point.values;
  Eigen::ArrayXd mean = Eigen::ArrayXd::Constant(data.y.size(), b[p]);
  for (Index j = 0; j < p; ++j) mean += b[j] * data.x.col(j).array();
  if (family == "poisson") mean = mean.exp();
  if (family == "binomial") mean = 1 / (1 + (-mean).exp());
  const Eigen::ArrayXd residuals = data.y.array() - mean;
  Vector negative_gradient = Vector::Constant(p + 1, residuals.mean());
  for (Index j = 0; j < p; ++j) {
    const Eigen::ArrayXd x = data.x.col(j);
    negative_gradient[j] = ((x - x.mean()) * residuals).mean() / compute_standard_deviation(x);
    b[j] *= compute_standard_deviation(x);
  }
  return {negative_gradient, b};
}

/// The largest KKT residual of the elastic net, divided by λ.
double compute_kkt_error(const Dataset& data, const std::string& family, double l1_ratio,
                         const PathPoint& point) {
  const auto [negative_gradient, b] = evaluate_point(data, family, point);
  const double scale = family == "gaussian" ? compute_standard_deviation(data.y) : 1;
  double max_error = std::abs(negative_gradient[data.x.cols()]) / point.lambda;
  for (Index j = 0; j < data.x.cols(); ++j) {
    const double subgradient = negative_gradient[j] / point.lambda - (1 - l1_ratio) * b[j] / scale;
    max_error =
        std::max(max_error, b[j] == 0 ? std::abs(subgradient) - l1_ratio
                                      : std::abs(subgradient - std::copysign(l1_ratio, b[j])));
  }
  return max_error;
}

Path solve_default_grid(PathSolver& solver) {
  return solver.record({.required_lambdas = solver.make_default_grid(ignore_progress)},
                       ignore_progress);
}

TEST(PathSolvers, SatisfyTheKktConditionsOnTheGridAndAtTheKnots) {
  int seed = 0;
  for (const char* family : {"gaussian", "binomial", "poisson"}) {
    for (const auto& [row_count, column_count] : {std::pair{61, 9}, std::pair{15, 70}}) {
      for (const double l1_ratio : {1.0, 0.3, 0.0}) {
        Dataset data = make_random_data(family, row_count, column_count, ++seed);
        data.x.col(5) = -2 * data.x.col(0);
        const Problem problem(data.to_raw_matrix(),
                              {.family = family, .response = {data.y}, .l1_ratio = l1_ratio});
        GridSolver grid(problem);
        for (const Path& path :
             {solve_default_grid(grid), select(problem, {}, ignore_progress).path}) {
          for (const PathPoint& point : path.points)
            ASSERT_LT(compute_kkt_error(data, family, l1_ratio, point), 1e-6)
                << family << " " << row_count << " " << l1_ratio;
        }
      }
    }
  }
}

// Small logistic problems are almost separated, so their paths bend sharply. The KKT conditions
// identify the solution, so its support at each λ of a fine grid is known independently.
TEST(HomotopySolver, EventsGiveTheSupportAtEveryLambda) {
  for (int seed = 0; seed < 60; ++seed) {
    const Dataset data = make_random_data("binomial", 24, 10, seed);
    const Problem problem(data.to_raw_matrix(), {.family = "binomial", .response = {data.y}});
    for (const bool interpolates : {false, true}) {
      const Path path =
          HomotopySolver(problem).record({.interpolates = interpolates}, ignore_progress);
      const double first = path.points.front().lambda;
      const Vector lambdas = make_log_grid(0.99 * first, 1.02 * path.points.back().lambda / first);
      const Path grid = GridSolver(problem).record(
          {.required_lambdas = lambdas, .tolerance = 1e-10}, ignore_progress);
      for (const PathPoint& point : grid.points) {
        ASSERT_LT(compute_kkt_error(data, "binomial", 1, point), 1e-7);
        Indices support = problem.layout.unpenalized;
        for (const PathEvent& event : path.events) {
          if (event.lambda < point.lambda) break;
          if (event.enters) support.push_back(event.term);
          if (!event.enters) std::erase(support, event.term);
        }
        ASSERT_EQ(sorted_difference(support, {}), sorted_difference(point.terms, {}))
            << "seed " << seed << ", λ " << point.lambda << ", interpolates " << interpolates;
      }
    }
  }
}

TEST(HomotopySolver, ReportsWhyThePathEnded) {
  Dataset data = make_random_data("binomial", 80, 6, 1);
  const auto solve = [&](const PathOptions& options) {
    const Problem problem(data.to_raw_matrix(), {.family = "binomial", .response = {data.y}});
    return HomotopySolver(problem).record(options, ignore_progress);
  };
  EXPECT_EQ(solve({}).summary.termination, PathTermination::kMinLambda);
  const Path limited = solve({.size_limit = 2});
  EXPECT_EQ(limited.summary.termination, PathTermination::kSizeLimit);
  EXPECT_EQ(limited.models.back().size, 2);
  data = make_random_data("binomial", 30, 200, 1);
  EXPECT_EQ(solve({}).summary.termination, PathTermination::kPerfectFit);
}

TEST(PathSummary, NamesTheFirstInaccurateLambdaAndTheCause) {
  const Dataset data = make_random_data("gaussian", 30, 4, 1);
  const Problem problem(data.to_raw_matrix(), {.response = {data.y}});
  const Vector lambdas = (Vector(3) << 0.1, 1e-14, 1e-16).finished();
  Path path = GridSolver(problem).record({.required_lambdas = lambdas}, ignore_progress);
  ToleranceFailure& failure = path.summary.tolerance_failure.value();
  EXPECT_EQ(failure.first_lambda, 1e-14);
  EXPECT_EQ(failure.max_kkt_error, path.points[2].kkt_error);
  EXPECT_TRUE(diagnose_path(problem, path).back().message.contains("rounding error"));
  failure.status = SolveStatus::kIterationLimit;
  EXPECT_TRUE(diagnose_path(problem, path).back().message.contains("iteration limit"));
}

TEST(BridgeSolver, ReachesStationaryPoints) {
  for (const auto& [row_count, column_count] : {std::pair{40, 5}, std::pair{12, 40}}) {
    const Dataset data = make_random_data("poisson", row_count, column_count, 4);
    const Problem problem(data.to_raw_matrix(), {.family = "poisson", .response = {data.y}});
    for (const double exponent : {0.5, 1.4, 2.0, 3.0}) {
      const Path path =
          make_bridge_solver(problem, exponent)
              ->record({.required_lambdas = Vector::LinSpaced(3, 0.3, 0.02)}, ignore_progress);
      EXPECT_GT(path.points.back().terms.size(), 1U);
      for (const PathPoint& point : path.points) {
        const auto [negative_gradient, b] = evaluate_point(data, "poisson", point);
        for (Index j = 0; j < column_count; ++j) {
          if (b[j] == 0) continue;
          EXPECT_NEAR(negative_gradient[j],
                      point.lambda * exponent * std::pow(std::abs(b[j]), exponent) / b[j], 1e-6)
              << exponent;
        }
      }
    }
  }
}

}  // namespace
}  // namespace riata
