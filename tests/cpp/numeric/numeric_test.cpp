#include <gtest/gtest.h>

#include <boost/math/special_functions/beta.hpp>

#include "numeric/cholesky.hpp"
#include "numeric/elementary.hpp"
#include "numeric/mixture.hpp"
#include "numeric/special.hpp"
#include "support.hpp"

namespace riata {
namespace {

TEST(Elementary, MatchesTheStandardLibrary) {
  const Vector x = Vector::LinSpaced(1003, -700, 700);
  const Vector unit = Vector::LinSpaced(1003, 1e-12, 1);
  Vector exps = x;
  Vector tails = x;
  Vector logs = unit;
  logistic_tail_in_place(tails.data(), tails.size());
  exp_in_place(exps.data(), exps.size());
  log1p_in_place(logs.data(), logs.size());
  for (Index i = 0; i < x.size(); ++i) {
    EXPECT_NEAR(exps[i] / std::exp(x[i]), 1, 1e-15);
    EXPECT_NEAR(tails[i] * (1 + std::exp(x[i])), 1, 1e-15);
    EXPECT_NEAR(logs[i] / std::log1p(unit[i]), 1, 1e-15);
  }
}

TEST(Special, IncompleteBetaMatchesBoost) {
  for (const double a : {0.5, 3.2, 40.0}) {
    for (const double b : {1.0, 7.5, 300.0}) {
      for (const double x : {1e-4, 0.1, 0.5, 0.97}) {
        EXPECT_NEAR(LogIncompleteBeta(a, b)(std::log(x / (1 - x))),
                    std::log(boost::math::beta(a, b, x)), 1e-10);
      }
    }
  }
}

TEST(Mixture, GivesKnownQuantiles) {
  const double cauchy = std::tan(std::numbers::pi * 0.475);
  EXPECT_NEAR(compute_mixture_quantile(StudentTDistribution(1), {{3, 2, 1}}, 0, 0.975),
              3 + 2 * cauchy, 1e-4);
  const StudentTDistribution normal(kInfinity);
  EXPECT_NEAR(compute_mixture_quantile(normal, {{0, 1, 1}}, 0, 0.025), -1.959964, 1e-5);
  EXPECT_EQ(compute_mixture_quantile(normal, {{50, 1, 0.5}}, 0.5, 0.3), 0);
  EXPECT_NEAR(compute_mixture_quantile(normal, {{50, 1, 0.5}}, 0.5, 0.75), 50, 1e-5);
}

TEST(Cholesky, FollowsAppendsAndRemovals) {
  const Eigen::MatrixXd x = make_random_matrix(40, 19, 3);
  Indices columns = make_index_range(19);
  Cholesky factor(19);
  const auto fill = [&](std::span<double* const> rows) {
    const Index first = std::ssize(columns) - std::ssize(rows);
    for (Index i = first; i < std::ssize(columns); ++i) {
      for (Index j = 0; j <= i; ++j) rows[i - first][j] = x.col(columns[i]).dot(x.col(columns[j]));
    }
  };
  factor.append(19, fill, IfDependent::kReject);
  for (const Index position : {18, 0, 7}) {
    factor.remove(position);
    columns.erase(columns.begin() + position);
  }
  append(columns, {columns[3], 0});
  EXPECT_EQ(factor.append(2, fill, IfDependent::kReject), Indices{1});
  columns.erase(columns.end() - 2);

  const Vector v = Vector::LinSpaced(17, -1, 2);
  const Vector solved = factor.solve(v);
  Vector fitted = Vector::Zero(40);
  for (Index i = 0; i < 17; ++i) fitted += solved[i] * x.col(columns[i]);
  for (Index i = 0; i < 17; ++i) EXPECT_NEAR(x.col(columns[i]).dot(fitted), v[i], 1e-11);
}

}  // namespace
}  // namespace riata
