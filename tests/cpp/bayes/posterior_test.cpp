#include "jobs/posterior.hpp"

#include <gtest/gtest.h>

#include "bayes/factor_table.hpp"
#include "core/checks.hpp"
#include "jobs/intervals.hpp"
#include "support.hpp"

namespace riata {
namespace {

TEST(BayesFactors, MatchTheGoldenValuesDirectlyAndFromTheTable) {
  const Json rows = read_golden("posterior").get_child("bayesFactors");
  for (const auto& entry : rows) {
    const Json& row = entry.second;
    const auto rank = row.get<Index>("k");
    const auto expected = row.get<double>("logBF");
    const BayesFactor factor(
        find_by_name(kCoefficientPriors, row.get<std::string>("prior"), "prior"),
        row.get<double>("n"), row.get<Index>("k0"));
    const double z = factor.compute_statistic(row.get<double>("sseRatio"));
    const double tolerance = 1e-9 * std::max(1.0, std::abs(expected));
    const simd::Doubles interpolated = FactorTable(factor, rank).at(rank, 1 + z);
    EXPECT_NEAR(factor(rank, z).log_factor, expected, tolerance)
        << row.get<std::string>("prior") << " " << row.get<double>("n") << " " << rank << " " << z;
    EXPECT_NEAR(interpolated[0], expected, tolerance);
    EXPECT_NEAR(interpolated[1], factor(rank, z).shrinkage, 1e-8);
  }
}

TEST(BayesFactors, OfATestAgreeWithQuadrature) {
  for (const CoefficientPrior& prior : {kRobust, kHyperG}) {
    for (const double n : {20.0, 462.0, 1e6}) {
      const BayesFactor factor(prior, n, 1, 1.0);
      for (const Index rank : {1, 2, 7, 18, 400}) {
        for (double z = 0; z < 1e6 && to_double(rank) < n - 1; z = 1.7 * z + 0.1) {
          const auto [g, weights, log_scale] = factor.compute_g_posterior(rank, z);
          const double shrinkage_sum = (weights.array() * g.array() / (1 + g.array())).sum();
          EXPECT_NEAR(factor(rank, z).log_factor, log_scale + std::log(weights.sum()),
                      1e-9 * (1 + z));
          EXPECT_NEAR(factor(rank, z).shrinkage, shrinkage_sum / weights.sum(), 1e-9);
        }
      }
    }
  }
}

TEST(Posterior, SamplerAgreesWithEnumerationWithFactorsAndDuplicates) {
  for (const auto& [family, rows] :
       {std::pair{"gaussian", 40}, std::pair{"gaussian", 8}, std::pair{"poisson", 40}}) {
    Dataset data = make_random_data(family, rows, 9, 7);
    data.x.col(8) = data.x.col(0);
    const Problem problem(data.to_raw_matrix(), {.family = family, .response = {data.y}});
    PosteriorOptions options{.evidence = {.groups = {0, 1, 2, 2, 2, 3, 4, 5, 6},
                                          .kinds = {0, 0, 2, 0, 0, 0, 0},
                                          .finds_curves = false},
                             .method = "exact"};
    const Posterior exact = compute_posterior(problem, options, ignore_progress);
    options.method = "gibbs";
    const Posterior sampled = compute_posterior(problem, options, ignore_progress);
    EXPECT_TRUE(sampled.regular.converged);
    EXPECT_NEAR(exact.dimension.sum(), 1, 1e-12);
    EXPECT_NEAR(exact.inclusion[0], exact.inclusion[6], 1e-7);
    EXPECT_LT((exact.inclusion - sampled.inclusion).cwiseAbs().maxCoeff(), 0.02) << family << rows;

    const Vector ends = compute_intervals(
        problem, options, {.row_pointers = {0, 1}, .terms = {9}, .values = Vector::Ones(1)},
        ignore_progress);
    EXPECT_LT(ends[0], exact.report.coefficients[9]);
    EXPECT_GT(ends[1], exact.report.coefficients[9]);
  }
}

}  // namespace
}  // namespace riata
