#include "bayes/evidence/design_effects.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// Below 1, so that a unit of leverage 1 has a finite influence.
constexpr double kLeverageFactor = 0.99;
constexpr double kGateDeviations = 3;
/// Columns rest on two units if those have this fraction of the information, out of enough units.
constexpr double kMaxTwoUnitFraction = 0.8;
constexpr double kMinUnitCount = 12;
/// The likelihood ratio that such columns may always claim.
constexpr double kMinSupportedStatistic = 2;

/// The units that hold the two largest copies of `values`, and those copies' fraction of the sum.
std::pair<Indices, double> find_top_two_units(const Vector& values, const Vector& counts) {
  std::array<Index, 2> top{-1, -1};
  std::array<double, 2> largest{};
  for (Index unit = 0; unit < values.size(); ++unit) {
    if (values[unit] <= largest[1] || counts[unit] > 2) continue;
    const std::size_t rank = values[unit] > largest[0] ? 0 : 1;
    top[1] = top[0];
    largest[1] = largest[0];
    top[rank] = unit;
    largest[rank] = values[unit];
  }
  if (top[0] < 0) return {{}, 0};
  const double total = values.sum();
  // The second is left out if it adds little, or would make three copies.
  if (top[1] < 0 || largest[1] < 0.01 * total || counts[top[0]] + counts[top[1]] > 2)
    return {{top[0]}, largest[0] / total};
  return {{top[0], top[1]}, (largest[0] + largest[1]) / total};
}

}  // namespace

double DesignEffect::discount(double wald_statistic) const {
  if (variance_ratio == 1) return max_statistic;
  return std::min(max_statistic, degrees_of_freedom * std::log1p(wald_statistic / variance_ratio /
                                                                 degrees_of_freedom));
}

DesignEffectTest::DesignEffectTest(const ModelCheck& check, bool tests_rows, const RowGroups& units)
    : check_(check) {
  const Problem& problem = check.context.problem;
  if (tests_rows) {
    UnitTest test{{check.fit, tile(problem.options.frequencies, problem.design.stack_count()),
                   kLeverageFactor},
                  DesignEffectCause::kUnequalVariance,
                  problem.family->compute_excess_kurtosis(check.predictor),
                  tile(problem.options.weights, problem.design.stack_count())};
    test.square_variances =
        (2 + test.square_variances.array()) / test.jackknife.counts().array().max(1);
    tests_.push_back(std::move(test));
  }
  if (!units.empty()) {
    tests_.push_back({{check.fit, units, kLeverageFactor},
                      units.is_time ? DesignEffectCause::kTime : DesignEffectCause::kClusters,
                      2 / units.counts.array().max(1)});
  }
}

double DesignEffectTest::compute_wald_statistic(const Indices& columns) const {
  const OrthogonalBasis directions = check_.fit.compute_dual_basis(columns);
  double total = 0;
  for (Index i = 0; i < directions.size(); ++i)
    total += std::pow(dot(directions[i], check_.fit.coordinates()), 2);
  return total / check_.variance;
}

double DesignEffectTest::compute_statistic_without(const Indices& columns,
                                                   const Indices& rows) const {
  Indices terms = check_.fit.terms();
  std::erase_if(terms, [&](Index j) { return std::ranges::contains(columns, j); });
  append(terms, columns);
  const LinearFit fit(check_.context.problem.design, terms, check_.working_model, rows);
  double total = 0;
  for (Index i = 0; i < fit.rank(); ++i) {
    if (std::ranges::contains(columns, fit.terms()[i])) total += std::pow(fit.coordinates()[i], 2);
  }
  return total / check_.variance;
}

// Several columns are tested by the mean of τ over an orthonormal basis of their coefficients.
std::optional<DesignEffect> DesignEffectTest::run_test(const UnitTest& test, const Indices& columns,
                                                       const OrthogonalBasis& directions) const {
  const Vector& counts = test.jackknife.counts();
  Vector squares = Vector::Zero(counts.size());
  Vector expected = squares;
  Vector information = squares;
  for (Index i = 0; i < directions.size(); ++i) {
    const Jackknife::Influence influence = test.jackknife.compute_influence(directions[i]);
    squares += influence.change.cwiseAbs2();
    expected += influence.expected_square;
    information += influence.information;
  }
  if (test.noise_scales.size() > 0) {
    expected.array() *=
        test.noise_scales.array() * (information.sum() / dot(information, test.noise_scales));
  }

  DesignEffect effect{.cause = test.cause, .degrees_of_freedom = std::max(counts.sum() - 1, 1.0)};
  const double variance = squares.sum() / check_.variance;
  const double deviation = std::sqrt(
      weighted_sum_of_squares(expected.data(), test.square_variances.data(), expected.size()));
  const bool is_by_row = test.cause == DesignEffectCause::kUnequalVariance;
  if (variance > expected.sum() + kGateDeviations * deviation) {
    effect.variance_ratio = std::max(variance / to_double(directions.size()), 1.0);
    if (auto [units, fraction] = find_top_two_units(squares, counts); is_by_row && fraction > 0.5)
      effect.rows = std::move(units);
  }
  const auto [units, fraction] = find_top_two_units(information, counts);
  if (fraction > kMaxTwoUnitFraction && counts.sum() >= kMinUnitCount) {
    Indices rows;
    for (const Index unit : units) append(rows, test.jackknife.get_rows(unit));
    effect.max_statistic =
        std::max(compute_statistic_without(columns, rows), kMinSupportedStatistic);
    if (is_by_row) effect.rows = rows;
  }
  if (!effect.rows.empty()) effect.cause = DesignEffectCause::kRows;
  if (effect.variance_ratio == 1 && effect.max_statistic == kInfinity) return std::nullopt;
  return effect;
}

std::vector<DesignEffect> DesignEffectTest::find_effects(const Indices& columns) const {
  const OrthogonalBasis directions = check_.fit.compute_dual_basis(columns);
  std::vector<DesignEffect> effects;
  for (const UnitTest& test : tests_) {
    if (directions.size() == 0) break;
    if (auto effect = run_test(test, columns, directions)) effects.push_back(std::move(*effect));
  }
  return effects;
}

}  // namespace riata
