#include "jobs/bridge_limit.hpp"

#include <Eigen/Cholesky>
#include <utility>

#include "core/checks.hpp"
#include "core/random.hpp"
#include "path/bridge/bridge_solver.hpp"
#include "path/bridge/power_penalty.hpp"

namespace riata {

BridgeLimit::BridgeLimit(BridgeLimitOptions options) : options_(std::move(options)) {
  constexpr double kSymmetryTolerance = 1e-8;
  check_positive("exponent", options_.exponent);
  check_non_negative("lambda", options_.lambda);
  const Index size = options_.coefficients.size();
  const Eigen::Map<const Eigen::MatrixXd> information(options_.information.data(), size, size);
  const Eigen::LLT<Eigen::MatrixXd> factor(information);
  upper_factor_ = factor.matrixU();
  bool is_valid = factor.info() == Eigen::Success && options_.coefficients.allFinite() &&
                  options_.information.allFinite();
  for (Index i = 0; i < size; ++i) {
    const double diagonal = information(i, i);
    is_valid = is_valid && std::pow(upper_factor_(i, i), 2) > kRankTolerance * diagonal;
    for (Index j = 0; j < i; ++j) {
      is_valid = is_valid &&
                 std::abs(information(i, j) - information(j, i)) <= kSymmetryTolerance * diagonal;
    }
  }
  check(is_valid, "INVALID_OPTION",
        "The option information must be a symmetric, positive definite matrix, and the "
        "coefficients finite.");
}

// The objective is ½‖r − Uu‖² plus a penalty where β_j = 0, which is a regression on p rows.
Vector BridgeLimit::draw(Index index) const {
  const auto& [beta, information, exponent, lambda, seed] = options_;
  const Index size = beta.size();
  const auto upper = upper_factor_.triangularView<Eigen::Upper>();
  Random random(seed, StreamId::kLimit, index);
  Vector linear_term(size);
  for (Index j = 0; j < size; ++j)
    linear_term[j] = exponent < 1 ? 0 : PowerPenalty{lambda, exponent}.derivative(beta[j]);
  Vector response = upper.transpose().solve(linear_term);
  for (double& value : response) value = random.normal() - value;
  if (exponent > 1 || lambda == 0 || (beta.array() != 0).all()) return upper.solve(response);

  RawMatrix matrix(size, size);
  std::copy_n(upper_factor_.data(), upper_factor_.size(), matrix.cells(0, size).begin());
  const Problem problem(std::move(matrix), {.response = {response},
                                            .penalty_factors = (beta.array() == 0).cast<double>(),
                                            .standardize = false,
                                            .intercept = false});
  const Path path =
      make_bridge_solver(problem, exponent)
          ->record({.required_lambdas = Vector::Constant(1, lambda / to_double(size))},
                   [](Index /*done*/, Index /*total*/) {});
  return problem.layout.scatter(path.points[0].terms, path.points[0].values).head(size);
}

}  // namespace riata
