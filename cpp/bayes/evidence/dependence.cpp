#include "bayes/evidence/dependence.hpp"

#include <algorithm>
#include <cmath>

#include "bayes/bayes_factor.hpp"
#include "core/checks.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// Index 0 of γ is independence. Index i > 0 has γ(1 − ρ²) = exp(kLogStep·i + kMinLogRatio), and
/// index j of ρ has atanh ρ = kCorrelationStep·j.
constexpr double kLogStep = 0.25;
constexpr double kMinLogRatio = -10;
constexpr int kMaxRatioIndex = 112;
constexpr double kCorrelationStep = 0.125;
constexpr int kMaxCorrelationIndex = 40;

Eigen::MatrixXd compute_lower_gram(const std::vector<Vector>& vectors, Eigen::MatrixXd sum) {
  std::vector<const double*> columns;
  columns.reserve(vectors.size());
  for (const Vector& vector : vectors) columns.push_back(vector.data());
  syrk_lower_rows<double>(columns, columns, vectors[0].size(), nullptr, get_column_pointers(sum));
  return sum;
}

}  // namespace

DependenceEstimator::DependenceEstimator(const Matrix& design, Indices columns,
                                         const WorkingModel& model, const RowGroups& groups,
                                         double observation_count)
    : columns_(std::move(columns)),
      basis_(groups, model.whitening->apply_to_intercepts(design)),
      observation_count_(observation_count) {
  check_matrix_size(std::ssize(columns_), design.row_count());
  std::vector<Vector> remainders;
  for (const Index j : columns_)
    remainders.push_back(model.whitening->apply(design.copy_column(j)));
  remainders.push_back(model.response);
  for (Vector& vector : remainders) {
    components_.push_back(basis_.compute_components(vector));
    basis_.add_components(-components_.back(), vector);
  }
  const Index size = std::ssize(remainders);
  within_gram_ = compute_lower_gram(remainders, Eigen::MatrixXd::Zero(size, size));

  // The objective is flat near independence, so the search starts at the best of a few points.
  const Indices all = make_index_range(size - 1);
  const double independent_value = evaluate({0, 0}, all).value;
  const std::vector<GridPoint> starts =
      groups.is_time
          ? std::vector<GridPoint>{{32, 4}, {48, 4}, {24, 12}, {44, 12}, {12, 24}, {40, 24}}
          : std::vector<GridPoint>{{36, 0}, {48, 0}, {64, 0}};
  optimum_ = *std::ranges::min_element(starts, {},
                                       [&](GridPoint point) { return evaluate(point, all).value; });
  if (evaluate(optimum_, all).value < independent_value) optimum_ = minimize(optimum_, 4, all);
  dependence_statistic_ = independent_value - evaluate(optimum_, all).value;
}

RandomEffect DependenceEstimator::get_effect(GridPoint point) const {
  const double correlation = std::tanh(kCorrelationStep * point.second);
  const double innovation = point.first == 0 ? 0 : std::exp(kLogStep * point.first + kMinLogRatio);
  return {innovation / (1 - correlation * correlation), correlation};
}

const DependenceEstimator::WhitenedGram& DependenceEstimator::get_gram(GridPoint point) {
  const auto [entry, is_new] = grams_.try_emplace(point);
  if (is_new) {
    const InnovationFilter filter(basis_, get_effect(point));
    std::vector<Vector> innovations;
    innovations.reserve(components_.size());
    for (const Vector& components : components_) innovations.push_back(filter.apply(components));
    entry->second = {compute_lower_gram(innovations, within_gram_),
                     filter.compute_log_determinant()};
  }
  return entry->second;
}

DependenceEstimator::Objective DependenceEstimator::evaluate(GridPoint point,
                                                             const Indices& positions) {
  const auto& [gram, log_determinant] = get_gram(point);
  const Index response = gram.cols() - 1;
  Cholesky factor(std::ssize(positions));
  const auto fill = [&](std::span<double* const> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) rows[i][j] = gram(positions[j], positions[i]);
    }
  };
  const Indices kept =
      gather(positions, factor.append(std::ssize(positions), fill, IfDependent::kReject));
  const Vector explained = factor.solve_lower(gram.col(response)(kept));
  const double total = gram(response, response);
  const double degrees_of_freedom = std::max(observation_count_ - to_double(factor.size()), 1.0);
  const double variance =
      std::max(total - dot(explained, explained), kMinRssRatio * total) / degrees_of_freedom;
  return {
      degrees_of_freedom * (1 + std::log(variance)) + log_determinant + factor.log_determinant(),
      factor.log_determinant(), to_double(factor.size()), variance};
}

DependenceEstimator::GridPoint DependenceEstimator::minimize(GridPoint start, int step,
                                                             const Indices& positions) {
  constexpr double kMinDecrease = 0.05;
  const int max_correlation_index = basis_.groups().is_time ? kMaxCorrelationIndex : 0;
  double best_value = evaluate(start, positions).value;
  while (step > 0) {
    const GridPoint center = start;
    for (const auto& [di, dj] : {GridPoint{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {-1, 1}, {1, -1}}) {
      const GridPoint point{std::clamp(center.first + step * di, 0, kMaxRatioIndex),
                            std::clamp(center.second + step * dj, 0, max_correlation_index)};
      const double value = evaluate(point, positions).value;
      if (!(value < best_value - kMinDecrease)) continue;
      best_value = value;
      start = point;
    }
    if (start == center) step /= 2;
  }
  return start;
}

// REML objectives of different columns are comparable once the tested coefficients have a prior,
// here scaled by their information under the smaller model.
double DependenceEstimator::compute_likelihood_ratio(const Indices& tested_columns) {
  constexpr double kMaxWorkPerPoint = 2e7;
  constexpr Index kMaxColumns = 40;
  const Indices all = make_index_range(std::ssize(columns_));
  Indices others = all;
  std::erase_if(others,
                [&](Index i) { return std::ranges::contains(tested_columns, columns_[i]); });
  const double size = to_double(std::ssize(all));
  const bool can_reestimate =
      std::ssize(all) <= kMaxColumns &&
      to_double(components_[0].size()) * size * (size + 30) < kMaxWorkPerPoint;
  const GridPoint null_point = can_reestimate ? minimize(optimum_, 4, others) : optimum_;
  const Objective reduced = evaluate(null_point, others);
  const Objective full = evaluate(null_point, all);
  const double log_information = full.log_gram_determinant - reduced.log_gram_determinant -
                                 (full.rank - reduced.rank) * std::log(reduced.variance);
  return reduced.value - evaluate(optimum_, all).value + log_information;
}

double compute_between_fraction(const Matrix& design, Index column, const Vector& weights,
                                const RowGroups& groups) {
  Vector values = design.copy_column(column);
  values.array() -= dot(values, weights);
  values.array() *= weights.array().sqrt();
  return GroupBasis(groups, {weights.cwiseSqrt()}).compute_components(values).squaredNorm() /
         dot(values, values);
}

}  // namespace riata
