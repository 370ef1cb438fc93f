#include "solver/problem.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/checks.hpp"

namespace riata {
namespace {

ProblemOptions replace_counts(ProblemOptions options, const Vector& counts, double l1_ratio) {
  for (RowGroups* groups : {&options.row_groups, &options.subjects}) {
    if (counts.size() > 0) groups->scale_counts(options.frequencies, counts);
  }
  options.frequencies = counts;
  options.l1_ratio = l1_ratio;
  return options;
}

ProblemOptions append_candidates(ProblemOptions options, Index count) {
  if (Indices& labels = options.penalty_groups; !labels.empty()) {
    const Index first_label = std::ranges::max(labels) + 1;
    for (Index i = 0; i < count; ++i) labels.push_back(first_label + i);
  }
  Vector& factors = options.penalty_factors;
  if (factors.size() == 0) return options;
  resize(factors, factors.size() + count);
  factors.tail(count).setOnes();
  return options;
}

}  // namespace

/// For a matrix that was standardized under the problem's own weights.
Problem::WeightedDesign Problem::adopt_design(std::shared_ptr<const Matrix> matrix) {
  Vector deviations = matrix->standard_deviations();
  for (Index j = 0; j < deviations.size(); ++j)
    deviations[j] /= deviations[j] > 0 ? matrix->scale(j) : 1;
  return {std::move(matrix), std::move(deviations)};
}

/// Returns `matrix`, unless a standardized column has a standard deviation in (0, 1e-3) under
/// `weights`. That column is nearly collinear with the intercept, so the matrix is copied and
/// standardized again. `known_deviations` has the standard deviations of the first columns.
Problem::WeightedDesign Problem::share_design(std::shared_ptr<const Matrix> matrix,
                                              Vector known_deviations, const Vector& weights) {
  constexpr double kMinDeviation = 1e-3;
  const Index known_count = known_deviations.size();
  Vector deviations = std::move(known_deviations);
  resize(deviations, matrix->column_count());
  for (Index j = known_count; j < deviations.size(); ++j)
    deviations[j] = matrix->compute_column_moments(j, weights).deviation;
  const auto is_degenerate = [](double value) { return value > 0 && value < kMinDeviation; };
  if (std::ranges::any_of(deviations.tail(deviations.size() - known_count), is_degenerate))
    return adopt_design(matrix->restandardize(weights));
  return {std::move(matrix), std::move(deviations)};
}

/// The design's deviations, with 0 for each forced column on which a partial likelihood does not
/// depend, such as one that is constant within strata. Such a candidate never enters.
Vector Problem::compute_identified_deviations() const {
  constexpr double kMinInformationFraction = 1e-9;
  Vector deviations = weighted_design_.deviations;
  if (family->traits().has_row_likelihood) return deviations;
  Indices forced;
  for (Index j = 0; j < options.penalty_factors.size(); ++j) {
    if (options.penalty_factors[j] == 0) forced.push_back(j);
  }
  if (forced.empty()) return deviations;
  const Matrix& matrix = *weighted_design_.matrix;
  const Vector zero = Vector::Zero(matrix.row_count());
  const Vector exact = family->compute_hessian(zero)->compute_gram_diagonal(matrix, forced);
  const Vector bound =
      matrix.compute_gram_diagonal(forced, family->compute_working_weights(zero).weights);
  for (Index i = 0; i < exact.size(); ++i) {
    if (exact[i] <= kMinInformationFraction * bound[i]) deviations[forced[i]] = 0;
  }
  return deviations;
}

std::shared_ptr<const Matrix> Problem::stack_design() const {
  const Index class_count = family->traits().class_count;
  if (class_count == 0) return nullptr;
  check(options.limits.empty(), "INVALID_OPTION",
        "A multinomial column has a coefficient for each class, and they sum to 0, so a limit on "
        "them has no meaning. Omit the options lowerLimits and upperLimits.");
  return find_family(options.family).stack_design(weighted_design_.matrix, class_count);
}

PenaltyScaling Problem::compute_scaling() const {
  PenaltyScaling scaling =
      compute_penalty_scaling(*weighted_design_.matrix, compute_identified_deviations(),
                              options.penalty_factors, options.standardize);
  if (!stacked_design_) return scaling;
  for (Vector* values : {&scaling.coefficient_scales, &scaling.penalty_factors, &scaling.kkt_scales,
                         &scaling.solver_tolerance_scales})
    *values = repeat_each(*values, stacked_design_->predictor_count());
  return scaling;
}

/// The coefficients of one column for all classes are a group.
Indices Problem::list_group_labels() const {
  if (layout.predictor_count == 1) return options.penalty_groups;
  Indices columns = make_index_range(layout.column_count);
  for (Index& column : columns) column /= layout.predictor_count;
  return options.penalty_groups.empty() ? columns : gather(options.penalty_groups, columns);
}

double Problem::count_informative_observations() const {
  return std::max(std::round(weights.sample_size() * family->informative_fraction()), 1.0);
}

Problem::Problem(Index row_count, ProblemOptions problem_options, const DesignFactory& make_design)
    : options(std::move(problem_options)),
      weights(row_count, options.weights, options.frequencies, options.response.trials),
      family(make_family(options.family, options.response, weights, options.intercept)),
      weighted_design_(make_design(*this)),
      stacked_design_(stack_design()),
      stacked_weights_(tile(weights.normalized(), family->traits().class_count)),
      penalty_scaling_(compute_scaling()),
      design(stacked_design_ ? *stacked_design_ : *weighted_design_.matrix),
      layout(design, penalty_scaling_.penalty_factors),
      limits(standardize_limits(options.limits, design, layout)),
      penalty(make_penalty({layout, penalty_scaling_, options.l1_ratio,
                            family->compute_predictor_scale(), list_group_labels(), limits})) {}

Problem::Problem(RawDesign raw, ProblemOptions problem_options)
    : Problem(raw.dense.row_count(), std::move(problem_options), [&](const Problem& self) {
        return adopt_design(
            make_matrix(std::move(raw), self.weights.normalized(), self.options.intercept));
      }) {}

Problem::Problem(const Problem& parent, const Vector& counts, double l1_ratio)
    : Problem(parent.weights.row_count(), replace_counts(parent.options, counts, l1_ratio),
              [&](const Problem& self) {
                return share_design(parent.weighted_design_.matrix, {}, self.weights.normalized());
              }) {}

Problem::Problem(const Problem& parent, ProblemOptions problem_options)
    : Problem(parent.weights.row_count(), std::move(problem_options),
              [&](const Problem& /*self*/) { return parent.weighted_design_; }) {}

Problem::Problem(const Problem& parent, RawMatrix columns)
    : Problem(parent.weights.row_count(), append_candidates(parent.options, columns.column_count()),
              [&](const Problem& self) {
                return share_design(parent.design.source().append_columns(std::move(columns)),
                                    parent.weighted_design_.deviations, self.weights.normalized());
              }) {}

}  // namespace riata
