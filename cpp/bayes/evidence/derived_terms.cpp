#include "bayes/evidence/derived_terms.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace riata {
namespace {

constexpr std::array kKnotProbabilities{0.1, 0.5, 0.9};
/// The tolerance of a cumulative weight, so that roundoff never changes a quantile.
constexpr double kProbabilityTolerance = 1e-9;

bool has_enough_distinct_values(const std::vector<double>& values) {
  constexpr std::size_t kMinDistinctCount = 10;
  std::vector<double> distinct;
  for (const double value : values) {
    if (!std::ranges::contains(distinct, value)) distinct.push_back(value);
    if (distinct.size() == kMinDistinctCount) return true;
  }
  return false;
}

Vector select_quantiles(std::vector<double>& values) {
  Vector knots(kKnotProbabilities.size());
  auto begin = values.begin();
  for (Index i = 0; const double probability : kKnotProbabilities) {
    const double rank =
        std::ceil((probability - kProbabilityTolerance) * to_double(std::ssize(values)));
    const auto quantile = values.begin() + static_cast<Index>(rank) - 1;
    std::nth_element(begin, quantile, values.end());
    knots[i++] = *quantile;
    begin = quantile;
  }
  return knots;
}

Vector compute_weighted_quantiles(const Vector& values, const Vector& weights) {
  Vector knots(kKnotProbabilities.size());
  Index count = 0;
  double cumulative = 0;
  for (const Index row : argsort_descending(-values)) {
    cumulative += weights[row];
    while (count < knots.size() && cumulative >= kKnotProbabilities[count] - kProbabilityTolerance)
      knots[count++] = values[row];
  }
  return knots;
}

}  // namespace

Vector evaluate_derived_term(const Matrix& design, const DerivedTerm& term) {
  Vector values = design.unstandardize_column(term.columns[0]);
  const Vector& parameters = term.parameters;
  if (term.kind == DerivedKind::kProduct) {
    return (values.array() - parameters[0]) *
           (design.unstandardize_column(term.columns[1]).array() - parameters[1]);
  }
  if (term.kind == DerivedKind::kLog) {
    const double minimum = parameters[0];
    for (double& x : values) x = x >= minimum ? std::log(x) : std::log(minimum) + x / minimum - 1;
    return values;
  }
  // In units of k₃ − k₁, and in a form that is exactly linear beyond k₃.
  const double range = parameters[2] - parameters[0];
  const double middle = (parameters[1] - parameters[0]) / range;
  for (double& x : values) {
    const double position = (x - parameters[0]) / range;
    const double first = std::clamp(position, 0.0, 1.0);
    const double second = std::max(first - middle, 0.0);
    x = range * (first * first * first - second * second * second / (1 - middle) +
                 3 * middle * std::max(position - 1, 0.0));
  }
  return values;
}

std::vector<DerivedTerm> list_curves(const Matrix& design, Index column, const Vector& weights) {
  constexpr double kMinLogRange = 8;
  // Relative to the mean. A smaller value may be a 0 after standardization.
  constexpr double kMinPositiveValue = 1e-11;
  const Vector raw = design.unstandardize_column(column);
  std::vector<double> values;
  values.reserve(raw.size());
  const double max_weight = weights.maxCoeff();
  bool has_equal_weights = true;
  for (Index row = 0; row < raw.size(); ++row) {
    if (weights[row] == 0) continue;
    values.push_back(raw[row]);
    has_equal_weights = has_equal_weights && weights[row] == max_weight;
  }
  if (!has_enough_distinct_values(values)) return {};

  Vector knots =
      has_equal_weights ? select_quantiles(values) : compute_weighted_quantiles(raw, weights);
  if (knots[0] == knots[1] || knots[1] == knots[2]) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    knots = select_quantiles(values);
  }
  std::vector<DerivedTerm> curves{{DerivedKind::kSpline, {column}, knots}};
  const auto [minimum, maximum] = std::ranges::minmax(values);
  if (minimum > kMinPositiveValue * std::abs(design.means()[column]) &&
      maximum > kMinLogRange * minimum)
    curves.push_back({DerivedKind::kLog, {column}, Vector::Constant(1, minimum)});
  return curves;
}

}  // namespace riata
