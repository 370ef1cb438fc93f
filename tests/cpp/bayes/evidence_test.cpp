#include <gtest/gtest.h>

#include "bayes/evidence/jackknife.hpp"
#include "bayes/whitening.hpp"
#include "support.hpp"

namespace riata {
namespace {

Vector read_golden_vector(const Json& json, const char* name) {
  std::vector<double> values;
  for (const auto& entry : json.get_child(name)) values.push_back(entry.second.get_value<double>());
  return to_vector(values);
}

TEST(Jackknife, MatchesTheSandwichPackage) {
  const Json golden = read_golden("sandwich");
  const Vector y = read_golden_vector(golden, "y");
  const Dataset data{read_golden_vector(golden, "x").reshaped(y.size(), 3), y};
  const Problem problem(data.to_raw_matrix(), {.response = {y}});
  const auto whitening = std::make_shared<const Whitening>(problem.weights.normalized());
  const LinearFit fit(problem.design, {3, 0, 1, 2}, {whitening, whitening->apply(y)});
  const auto expect_variances = [&](const Jackknife& jackknife, const char* name) {
    const Vector expected = read_golden_vector(golden, name);
    for (Index j = 0; j < 3; ++j) {
      const Vector change = jackknife.compute_influence(fit.compute_dual_direction(j + 1)).change;
      EXPECT_NEAR((change / problem.design.scale(j)).squaredNorm() / expected[j], 1, 1e-9) << name;
    }
  };
  Indices pairs = make_index_range(y.size());
  Indices clusters = pairs;
  for (Index& row : pairs) row /= 2;
  for (Index& row : clusters) row %= 7;
  expect_variances({fit, Vector(), 1}, "rows");
  expect_variances({fit, RowGroups(pairs, false), 1}, "pairs");
  expect_variances({fit, RowGroups(clusters, false), 1}, "clusters");
}

TEST(Whitening, InvertsTheCovarianceMatrix) {
  const RowGroups groups({0, 0, 1, 3, 2, 2, 2, 4, 3, 1, 5}, true);
  const Index size = std::ssize(groups.indices);
  const Vector weights = make_random_vector(size, 1).array().exp();
  for (const RandomEffect effect : {RandomEffect{2.5, 0}, RandomEffect{4, 0.8}}) {
    const Whitening whitening(Whitening(weights), GroupBasis(groups, {weights.cwiseSqrt()}),
                              effect);
    Eigen::MatrixXd covariance = weights.cwiseInverse().asDiagonal();
    Eigen::MatrixXd transform(size, size);
    Eigen::MatrixXd transpose(size, size);
    for (Index i = 0; i < size; ++i) {
      transform.col(i) = whitening.apply(Vector::Unit(size, i));
      transpose.col(i) = whitening.apply_transpose(Vector::Unit(size, i));
      for (Index j = 0; j < size; ++j) {
        covariance(i, j) +=
            effect.variance_ratio * 6 / weights.sum() *
            std::pow(effect.correlation, std::abs(groups.indices[i] - groups.indices[j]));
      }
    }
    EXPECT_LT((transform.transpose() - transpose).norm(), 1e-12);
    const Eigen::MatrixXd product = transform.lazyProduct(covariance).eval().lazyProduct(transpose);
    EXPECT_LT((product - Eigen::MatrixXd::Identity(size, size)).norm(), 1e-12);
  }
}

}  // namespace
}  // namespace riata
