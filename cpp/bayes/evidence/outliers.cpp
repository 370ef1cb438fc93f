#include "bayes/evidence/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <vector>
#include "family/separable_family.hpp"

namespace riata {
namespace {

constexpr double kResidualRatio = 5;
constexpr double kLogDistanceRatio = 2.5;
constexpr double kMinReferenceCount = 10;
/// Up to this fraction of the observations may be outliers, and always one.
constexpr double kMaxOutlierFraction = 0.02;
constexpr double kMaxOutlierCount = 20;

double compute_median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// Whether each of `outliers` is isolated among the logarithms of the positive `y` of `rows`.
bool are_isolated_on_log_scale(const Vector& y, const Indices& rows, const Indices& outliers) {
  std::vector<double> others;
  for (const Index row : sorted_difference(rows, outliers)) {
    if (y[row] < 0) return true;
    if (y[row] > 0) others.push_back(y[row]);
  }
  if (to_double(std::ssize(others)) < kMinReferenceCount) return false;
  const double median = compute_median(others);
  const auto [minimum, maximum] = std::ranges::minmax(others);
  const bool has_zeros = others.size() + outliers.size() < rows.size();
  return std::ranges::all_of(outliers, [&](Index row) {
    if (y[row] <= 0) return y[row] < 0 || !has_zeros;
    const double extreme = y[row] > median ? maximum : minimum;
    return std::abs(std::log(y[row] / median)) >
           kLogDistanceRatio * std::abs(std::log(extreme / median));
  });
}

}  // namespace

Indices find_outlier_rows(const Problem& problem, const Vector& predictor) {
  // Relative to the null model's. Smaller residuals are roundoff.
  constexpr double kMinResidual = 1e-6;
  const Family& family = *problem.family;
  const Vector& y = problem.options.response.y;
  const Vector& frequencies = problem.options.frequencies;
  const auto get_count = [&](Index row) { return frequencies.size() > 0 ? frequencies[row] : 1; };
  const Vector deviances = family.as_separable()->compute_row_deviances(predictor);
  const Vector gradient = family.compute_negative_gradient(predictor);
  Indices rows;
  std::vector<double> residuals;
  for (Index row = 0; row < y.size(); ++row) {
    if (problem.weights.normalized()[row] == 0) continue;
    rows.push_back(row);
    residuals.push_back(std::copysign(std::sqrt(std::max(deviances[row], 0.0)), gradient[row]));
  }
  const Vector distances = (to_vector(residuals).array() - compute_median(residuals)).abs();
  const double max_count =
      std::clamp(kMaxOutlierFraction * problem.weights.sample_size(), 1.0, kMaxOutlierCount);
  if (to_double(std::ssize(rows)) <= max_count + kMinReferenceCount) return {};

  // Only the largest distances can be outliers or their reference.
  Indices order = make_index_range(distances.size());
  const auto candidate_count = static_cast<Index>(max_count) + 1;
  std::partial_sort(order.begin(), order.begin() + candidate_count, order.end(),
                    [&](Index a, Index b) { return distances[a] > distances[b]; });
  Indices outliers;
  double count = 0;
  for (Index size = 1;
       size < candidate_count && (count += get_count(rows[order[size - 1]])) <= max_count; ++size) {
    if (!(distances[order[size - 1]] > kResidualRatio * distances[order[size]])) continue;
    const Indices top = gather(rows, {order.begin(), order.begin() + size});
    const Vector responses = y(rows);
    const double median = compute_median({responses.begin(), responses.end()});
    const double untied_count = to_double((responses.array() != median).count() - size);
    const double null_deviation = std::sqrt(family.compute_mean_deviance(Vector::Zero(y.size())));
    if (untied_count >= kMinReferenceCount &&
        distances[order[size - 1]] > kMinResidual * null_deviation &&
        are_isolated_on_log_scale(y, rows, top))
      outliers = sorted_difference(top, {});
  }
  return outliers;
}

}  // namespace riata
