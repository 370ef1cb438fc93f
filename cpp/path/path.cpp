#include "path/path.hpp"

#include <algorithm>
#include <utility>

namespace riata {
namespace {

const char* describe_failure(SolveStatus status) {
  switch (status) {
    case SolveStatus::kConverged:
      return "λ is so small there, relative to the coefficients, that rounding error limits the "
             "accuracy.";
    case SolveStatus::kStalled:
      return "The solver stopped because its steps did not decrease the objective.";
    case SolveStatus::kIterationLimit:
      return "The solver stopped at its iteration limit.";
  }
  std::unreachable();
}

}  // namespace

Vector compute_raw_coefficients(const Problem& problem, const Indices& terms, Vector values) {
  const auto intercept = std::ranges::find(terms, problem.layout.intercept_index());
  if (intercept != terms.end())
    values[intercept - terms.begin()] += problem.family->null_intercept();
  Vector raw = problem.design.unstandardize_coefficients(terms, values);
  // A coefficient at a limit gets exactly that limit, whatever the roundoff of the scaling.
  const CoefficientLimits& limits = problem.limits;
  for (Index i = 0; !limits.empty() && i < raw.size(); ++i) {
    const Index j = terms[i];
    if (!limits.is_limited(j) || values[i] == 0) continue;
    if (values[i] <= (1 - 4 * kEpsilon) * limits.lower[j]) raw[i] = problem.options.limits.lower[j];
    if (values[i] >= (1 - 4 * kEpsilon) * limits.upper[j]) raw[i] = problem.options.limits.upper[j];
  }
  return raw;
}

Vector compute_raw_coefficients(const Problem& problem, Vector values) {
  return compute_raw_coefficients(problem, make_index_range(problem.layout.coefficient_count()),
                                  std::move(values));
}

std::vector<Diagnostic> diagnose_columns(const Problem& problem, const Indices& fitted_terms) {
  std::vector<Diagnostic> diagnostics;
  Indices constant;
  for (Index j = 0; j < problem.design.column_count(); ++j) {
    if (problem.design.scale(j) == 0) constant.push_back(j);
  }
  if (!constant.empty()) {
    diagnostics.push_back({"CONSTANT_COLUMN", "Excluded as constant: {columns}.", constant});
  }

  Indices unidentified;
  for (Index j = 0;
       !problem.family->traits().has_row_likelihood && j < problem.options.penalty_factors.size();
       ++j) {
    if (problem.options.penalty_factors[j] == 0 && problem.design.scale(j) > 0 &&
        problem.penalty->scaling().penalty_factors[j] == kInfinity)
      unidentified.push_back(j);
  }
  if (!unidentified.empty()) {
    diagnostics.push_back({"DEPENDENT_COLUMN",
                           "These forced terms are constant within every risk set, as a function "
                           "of the strata is, so their coefficients are 0: {columns}.",
                           unidentified});
  }

  const Indices dependent = sorted_difference(problem.layout.unpenalized, fitted_terms);
  if (!dependent.empty()) {
    diagnostics.push_back({"DEPENDENT_COLUMN",
                           "These forced terms are linear combinations of the other forced terms, "
                           "so their coefficients are 0: {columns}.",
                           dependent});
  }
  return diagnostics;
}

std::vector<Diagnostic> diagnose_path(const Problem& problem, const Path& path) {
  std::vector<Diagnostic> diagnostics = diagnose_columns(problem, path.points.front().terms);
  if (const auto& failure = path.summary.tolerance_failure) {
    diagnostics.push_back(
        {"NOT_CONVERGED", "At λ = " + format_number(failure->first_lambda) +
                              " and below, the optimality (KKT) conditions hold only to " +
                              format_number(failure->max_kkt_error) + "·λ, not 1e-6·λ. " +
                              describe_failure(failure->status) + " Larger λ are not affected."});
  }
  return diagnostics;
}

}  // namespace riata
