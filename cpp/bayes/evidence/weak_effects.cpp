#include "bayes/evidence/weak_effects.hpp"

#include <cmath>
#include <utility>

#include "core/random.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr double kCriticalValue = 2.6;

/// The normal score of a scaled χ² variable, by the Wilson–Hilferty cube root.
double compute_normal_score(double value, double mean, double variance) {
  const double scaled_variance = variance / (9 * mean * mean);
  return (std::cbrt(value / mean) - 1 + scaled_variance) / std::sqrt(scaled_variance);
}

}  // namespace

bool has_weak_effects(const ModelCheck& check, Sweep& sweep) {
  constexpr Index kDrawCount = 32;
  constexpr double kMinColumnCount = 5;
  Projection& projection = sweep.projection();
  Vector inverse_squares(projection.size());
  for (Index j = 0; j < projection.size(); ++j)
    inverse_squares[j] =
        sweep.residual_squares()[j] > kRankTolerance ? 1 / sweep.residual_squares()[j] : 0;
  const auto compute_statistic = [&](const Vector& residual) {
    const Vector products = projection.multiply_transpose(residual);
    return weighted_sum_of_squares(products.data(), inverse_squares.data(), products.size()) /
           dot(residual, residual);
  };

  const Vector& weights = check.fit.whitening().weights();
  const double column_count = to_double((inverse_squares.array() > 0).count());
  const double dimension = to_double(check.fit.whitening().compute_rank() - check.fit.rank());
  if (column_count < kMinColumnCount || dimension < kMinColumnCount ||
      sweep.fit().rss_ratio < kRankTolerance)
    return false;
  // Independent columns have about the smallest variance, so that test is a cheap first filter.
  const double statistic = compute_statistic(check.fit.residual());
  const double mean = column_count / dimension;
  const double min_variance =
      2 * mean * mean / column_count * dimension / (dimension + column_count);
  if (!(compute_normal_score(statistic, mean, std::max(min_variance, mean * mean / column_count)) >
        kCriticalValue))
    return false;

  Random random(0, StreamId::kHash, 0);
  double variance = 0;
  for (Index draw = 0; draw < kDrawCount; ++draw) {
    Vector residual(weights.size());
    for (Index i = 0; i < residual.size(); ++i)
      residual[i] = weights[i] > 0 ? random.uniform() - 0.5 : 0;
    residual = check.fit.whitening().center(std::move(residual));
    check.fit.basis().orthogonalize(residual);
    variance += std::pow(compute_statistic(residual) - mean, 2) / kDrawCount;
  }
  return compute_normal_score(statistic, mean, variance) > kCriticalValue;
}

}  // namespace riata
