#include "path/path_tail.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "path/solver_choice.hpp"
#include "solver/loss.hpp"

namespace riata {
namespace {

/// The largest eigenvalue of R⁻¹H at the null model, by power iteration from the gradient. H is the
/// Hessian of the loss, and R that of the penalty.
double estimate_largest_eigenvalue(const Problem& problem, const Indices& null_terms,
                                   const Vector& null_values) {
  constexpr int kIterationCount = 6;
  const std::unique_ptr<Loss> null_loss = make_residual_loss(problem.design, *problem.family);
  null_loss->set_coefficients(null_terms, null_values);
  null_loss->update_hessian();
  const Loss& loss = *null_loss;
  const Indices& terms = problem.layout.candidates;
  const Vector curvatures = problem.penalty->make_groups().l2_weights.tail(std::ssize(terms));
  Vector v = loss.compute_negative_gradient(terms).cwiseQuotient(curvatures);
  for (int iteration = 0; iteration < kIterationCount; ++iteration)
    v = loss.multiply_hessian(terms, terms, v / v.norm()).cwiseQuotient(curvatures);
  return v.norm();
}

/// For a quadratic loss, b(t) has its nearest pole at t = −first_lambda / eigenvalue. The error of
/// degree m is then O(ρ^−m), where log ρ = acosh(1 + 2 |t|).
Index choose_degree(double first_lambda, double eigenvalue) {
  constexpr double kTailTolerance = 1e-9;
  constexpr double kMinDegree = 6;
  constexpr double kMaxDegree = 200;
  // The eigenvalue is doubled, since its estimate is a lower bound.
  const double degree = -std::log(kTailTolerance) / std::acosh(1 + first_lambda / eigenvalue);
  return static_cast<Index>(std::ceil(std::min(kMaxDegree, std::max(kMinDegree, degree))));
}

}  // namespace

std::vector<Vector> solve_path_tail(const Problem& problem, double first_lambda,
                                    const Progress& progress) {
  if (problem.penalty->traits().l1_fraction > 0 || first_lambda == 0) return {};
  // At this multiple of first_lambda, the unpenalized coefficients are those of the null model.
  constexpr double kNullLambdaRatio = 1e20;
  Index degree = 0;
  std::vector<Vector> nodes;
  const auto add_null_node = [&](const Indices& terms, const Vector& values) {
    degree = choose_degree(first_lambda, estimate_largest_eigenvalue(problem, terms, values));
    Vector coefficients = problem.layout.scatter(terms, values);
    for (const Index j : problem.layout.candidates) coefficients[j] = 0;
    nodes.push_back(compute_raw_coefficients(problem, coefficients));
  };
  make_grid_solver(problem)->solve(
      {.required_lambdas = Vector::Constant(1, kNullLambdaRatio * first_lambda)},
      {.on_coefficients = add_null_node}, progress);
  Vector lambdas(degree);
  for (Index i = 1; i <= degree; ++i) {
    const double t = (1 - std::cos(std::numbers::pi * to_double(i) / to_double(degree))) / 2;
    lambdas[i - 1] = first_lambda / t;
  }
  const auto add_node = [&](PathPoint&& point) {
    nodes.push_back(problem.layout.scatter(point.terms, point.values));
  };
  make_grid_solver(problem)->solve({.required_lambdas = lambdas, .tolerance = kTightTolerance},
                                   {.on_point = add_node}, progress);
  return nodes;
}

}  // namespace riata
