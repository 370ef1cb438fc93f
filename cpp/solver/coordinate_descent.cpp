#include "solver/coordinate_descent.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace riata {
namespace {

template <class Expression>
auto narrow_lanes(const Expression& expression) {
  constexpr double kMaxMagnitude = 1e30;
  const auto lanes = expression.min(kMaxMagnitude).max(-kMaxMagnitude).eval();
  if constexpr (Expression::SizeAtCompileTime == 1) {
    return static_cast<float>(lanes[0]);
  } else {
    return simd::narrow(simd::load(lanes.data()), simd::load(lanes.data() + 2));
  }
}

Index pad_to_lanes(Index length) {
  return (length + 3) / 4 * 4;
}

}  // namespace

bool is_mostly_sparse(const Matrix& design, const Indices& terms) {
  double excess = 0;
  for (const Index j : terms)
    excess += to_double(design.count_stored_values(j)) *
              (design.get_sparse_column(j) != nullptr ? 1 : -1);
  return excess > 0;
}

template <int Width>
CoordinateDescent<Width>::CoordinateDescent(const Matrix& design, const PenaltyGroups& penalty)
    : penalty_(penalty),
      has_intercept_(design.has_intercept()),
      row_count_(design.row_count()),
      all_rows_(row_count_),
      terms_(penalty.size()),
      slots_(penalty.size(), -1),
      ranks_(penalty.size()) {
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
  // A counting sort, by decreasing number of entries.
  Indices first_ranks(row_count_ + 2);
  Index entry_count = 0;
  for (Index i = 0; Term& term : terms_) {
    const Index j = penalty.terms[i++];
    const SparseColumn* sparse = design.get_sparse_column(j);
    term.column =
        sparse != nullptr
            ? *sparse
            : SparseColumn{all_rows_.data(),
                           dense_columns_.emplace_back(design.copy_column(j)).data(), row_count_};
    entry_count += term.column.count;
    ++first_ranks[row_count_ - term.column.count + 1];
  }
  std::partial_sum(first_ranks.begin(), first_ranks.end(), first_ranks.begin());
  for (Index i = 0; const Term& term : terms_)
    ranks_[i++] = first_ranks[row_count_ - term.column.count]++;
  values_ = std::make_unique_for_overwrite<float[]>(entry_count);
  if (row_count_ <= std::numeric_limits<std::uint16_t>::max()) {
    narrow_rows_ = std::make_unique_for_overwrite<std::uint16_t[]>(entry_count);
  } else {
    wide_rows_ = std::make_unique_for_overwrite<std::uint32_t[]>(entry_count);
  }
}

template <int Width>
void CoordinateDescent<Width>::set_row_weights(std::vector<Lanes> weights) {
  weights_ = std::move(weights);
  total_weight_.setZero();
  bool is_uniform = true;
  for (const Lanes& weight : weights_) {
    total_weight_ += weight;
    is_uniform = is_uniform && (weight == weights_[0][0]).all();
  }
  const Lanes inverse_total = 1 / total_weight_;
  float_weights_.resize(is_uniform ? 0 : row_count_);
  for (Index row = 0; row < row_count_; ++row) {
    weights_[row] *= inverse_total;
    if (!is_uniform) float_weights_[row] = narrow_lanes(weights_[row]);
  }
  ++weights_version_;
}

// In counts and indicators, most entries have the smallest value. They come first, and the sweep
// does not load their values. Where e exceeds the cache, the order of the rows matters more.
template <int Width>
auto CoordinateDescent<Width>::pack_entries(const SparseColumn& source) -> Column {
  constexpr Index kMinRunLength = 12;
  constexpr Index kMaxCachedLength = 32768;
  double smallest = kInfinity;
  double largest = -kInfinity;
  source.visit([&](Index /*row*/, double value) {
    smallest = std::min(smallest, value);
    largest = std::max(largest, value);
  });
  const bool has_run = source.count >= kMinRunLength &&
                       (smallest == largest || Width * row_count_ <= kMaxCachedLength);
  Column column{.position = packed_count_};
  const auto append_entries = [&](bool is_run) {
    source.visit([&](Index row, double value) {
      if ((has_run && value == smallest) != is_run) return;
      if (narrow_rows_) {
        narrow_rows_[packed_count_] = static_cast<std::uint16_t>(row);
      } else {
        wide_rows_[packed_count_] = static_cast<std::uint32_t>(row);
      }
      values_[packed_count_++] = static_cast<float>(value);
    });
  };
  if (has_run) append_entries(true);
  column.run_length = (packed_count_ - column.position) / 4 * 4;
  append_entries(false);
  return column;
}

template <int Width>
auto CoordinateDescent<Width>::prepare_column(Index i) -> const Column& {
  const SparseColumn& source = terms_[i].column;
  if (slots_[i] < 0) {
    slots_[i] = std::ssize(columns_);
    columns_.push_back(pack_entries(source));
  }
  Column& column = columns_[slots_[i]];
  if (std::exchange(column.version, weights_version_) == weights_version_) return column;
  Lanes mean = Lanes::Zero();
  Lanes square = Lanes::Zero();
  source.visit([&, weights = weights_.data()](Index row, double value) {
    const Lanes weighted = value * weights[row];
    mean += weighted;
    square += value * weighted;
  });
  column.mean = mean;
  column.square = square;
  return column;
}

template <int Width>
void CoordinateDescent<Width>::pack(const Indices& selected, const Lanes& lambda,
                                    const Lanes& tolerance) {
  // Of a column that is constant under W, relative to its mean square.
  constexpr double kMinRelativeCurvature = 1e-6;
  constexpr double kMinCurvature = 1e-14;
  // Over-relaxation speeds up a problem that has taken this many sweeps.
  constexpr int kMinRelaxedSweepCount = 100;
  const double relaxation = max_sweep_count_ > kMinRelaxedSweepCount ? 1.2 : 1;
  order_.assign(terms_.size(), -1);
  for (const Index i : selected) order_[ranks_[i]] = has_intercept_ && i == 0 ? -1 : i;
  std::erase(order_, -1);
  const double is_centered = has_intercept_ ? 1 : 0;
  const Lanes intercept_gradient = is_centered * terms_[0].negative_gradient;
  const Lanes inverse_tolerance = 1 / tolerance;
  const Lanes inverse_unit = total_weight_ * inverse_tolerance;
  const Lanes ridge_scale = lambda / total_weight_;
  double min_scale = kInfinity;
  for (const Index i : order_) min_scale = std::min(min_scale, terms_[i].tolerance_scale);
  const bool has_constraints = std::ranges::any_of(order_, [&](Index i) {
    return penalty_.l2_weights[i] > 0 || penalty_.lower[i] > -kInfinity ||
           penalty_.upper[i] < kInfinity || terms_[i].tolerance_scale > 4 * min_scale;
  });
  error_scale_ = static_cast<float>(has_constraints ? 1 : 1 / min_scale);
  coordinates_.clear();
  coordinates_.reserve(order_.size());
  constraints_.clear();
  for (const Index i : order_) {
    const Column& column = prepare_column(i);
    const Term& term = terms_[i];
    const Lanes threshold = penalty_.l1_weights[i] * lambda;
    const Lanes ridge = penalty_.l2_weights[i] * ridge_scale;
    const Lanes center = is_centered * column.mean;
    const Lanes gradient = term.negative_gradient -
                           (center + term.column.offset) * intercept_gradient -
                           ridge * total_weight_ * term.value;
    const Lanes curvature = (column.square - center.square())
                                .max(kMinRelativeCurvature * column.square)
                                .max(kMinCurvature) +
                            ridge;
    coordinates_.push_back(
        {.center = narrow_lanes(center),
         .inverse_curvature = narrow_lanes(relaxation / curvature),
         .positive_residual = narrow_lanes((gradient - threshold) * inverse_tolerance),
         .negative_residual = narrow_lanes((gradient + threshold) * inverse_tolerance),
         .kink = narrow_lanes(-term.value * inverse_unit),
         .begin = static_cast<std::uint32_t>(column.position),
         .run_end = static_cast<std::uint32_t>(column.position + column.run_length),
         .end = static_cast<std::uint32_t>(column.position + term.column.count),
         .norm = static_cast<float>(std::sqrt(curvature.maxCoeff()))});
    if (!has_constraints) continue;
    constraints_.push_back({.ridge = narrow_lanes(ridge),
                            .lower = narrow_lanes((penalty_.lower[i] - term.value) * inverse_unit),
                            .upper = narrow_lanes((penalty_.upper[i] - term.value) * inverse_unit),
                            .inverse_tolerance = static_cast<float>(1 / term.tolerance_scale)});
  }
  state_.setZero(pad_to_lanes(Width * (row_count_ + 1 + std::ssize(order_))));
  changes_.setZero(pad_to_lanes(Width * std::ssize(order_)));
}

template <int Width>
template <bool IsWeighted, class Row>
float CoordinateDescent<Width>::run_sweep(const Row* rows, bool skips_zeros) {
  // A short column has a small mean, so it may use a mean of Zd that is up to this many updates
  // old. Consecutive updates then overlap in the processor's pipeline.
  constexpr Index kMaxLag = 8;
  constexpr std::uint32_t kMaxShortLength = 8;
  const Index count = std::ssize(coordinates_);
  const Coordinate* const coordinates = coordinates_.data();
  const float* const values = values_.get();
  const Floats* const weights = float_weights_.data();
  const Constraint* const constraints = constraints_.empty() ? nullptr : constraints_.data();
  const float uniform_weight = IsWeighted ? 1 : static_cast<float>(weights_[0][0]);
  // Eigen aligns its storage for vectors.
  auto* const e = reinterpret_cast<Floats*>(state_.data());
  Floats* const steps = e + row_count_ + 1;
  auto* const changes = reinterpret_cast<Floats*>(changes_.data());
  Floats mean = steps[-1];
  Floats lagged_mean = mean;
  Floats error{};
  for (Index j = 0; j < count; ++j) {
    const Coordinate& coordinate = coordinates[j];
    const std::uint32_t length = coordinate.end - coordinate.begin;
    const bool is_long = length > kMaxShortLength;
    const Floats step = steps[j];
    if (skips_zeros && is_long && simd::are_equal(step, coordinate.kink)) continue;
    if (is_long || j % kMaxLag == 0) lagged_mean = mean;
    const Row* const end = rows + coordinate.end;
    const Row* const unrolled_end = end - length % 4;
    const Row* const run_end = rows + coordinate.run_end;
    const Row* row = rows + coordinate.begin;
    const float* value = values + coordinate.run_end;
    std::array<Floats, 2> sums{};
    if (row < run_end) {
#pragma GCC unroll 1
      for (; row < run_end; row += 4) {
        sums[0] += e[row[0]] + e[row[1]];
        sums[1] += e[row[2]] + e[row[3]];
      }
      sums = {(sums[0] + sums[1]) * values[coordinate.begin], Floats{}};
    }
#pragma GCC unroll 1
    for (; row < unrolled_end; row += 4, value += 4) {
      sums[0] += value[0] * e[row[0]] + value[1] * e[row[1]];
      sums[1] += value[2] * e[row[2]] + value[3] * e[row[3]];
    }
#pragma GCC unroll 1
    for (; row < end; ++row, ++value) sums[0] += *value * e[*row];

    Floats product = sums[0] + sums[1] - coordinate.center * lagged_mean;
    if (constraints != nullptr) product += constraints[j].ridge * step;
    const auto solve = [&](Floats residual) {
      return step + (residual - product) * coordinate.inverse_curvature;
    };
    Floats next = simd::max(solve(coordinate.positive_residual),
                            simd::min(coordinate.kink, solve(coordinate.negative_residual)));
    float inverse_tolerance = coordinate.norm;
    if (constraints != nullptr) {
      next = simd::max(constraints[j].lower, simd::min(constraints[j].upper, next));
      inverse_tolerance *= constraints[j].inverse_tolerance;
    }
    const Floats change = next - step;
    const Floats scaled_change = change * coordinate.norm;
    changes[j] = scaled_change;
    // For a short column, a mispredicted branch costs more than the update.
    if (is_long && simd::are_equal(next, step)) continue;
    steps[j] = next;
    mean += coordinate.center * change;
    error = simd::max(error, simd::max(scaled_change, -scaled_change) * inverse_tolerance);
    const Floats factor = change * uniform_weight;
    const auto add = [&](Row i, Floats increment) {
      e[i] += IsWeighted ? increment * weights[i] : increment;
    };
    const auto update = [&](Index offset) { add(row[offset], factor * value[offset]); };
    row = rows + coordinate.begin;
    value = values + coordinate.run_end;
    if (row < run_end) {
      const Floats increment = factor * values[coordinate.begin];
#pragma GCC unroll 1
      for (; row < run_end; row += 4) {
        const std::array four{row[0], row[1], row[2], row[3]};
        for (const Row i : four) add(i, increment);
      }
    }
#pragma GCC unroll 1
    for (; row < unrolled_end; row += 4, value += 4) {
      update(0);
      update(1);
      update(2);
      update(3);
    }
#pragma GCC unroll 1
    for (; row < end; ++row, ++value) update(0);
  }
  steps[-1] = mean;
  return error_scale_ * std::ranges::max(std::bit_cast<std::array<float, Width>>(error));
}

template <int Width>
void CoordinateDescent<Width>::unpack(const Lanes& unit) {
  const auto get_lane = [](Floats lanes, Index lane) {
    return std::bit_cast<std::array<float, Width>>(lanes)[lane];
  };
  Lanes mean_change = Lanes::Zero();
  const float* steps = state_.data() + Width * (row_count_ + 1);
  for (Index j = 0; const Index i : order_) {
    Term& term = terms_[i];
    const Lanes previous = term.value;
    for (Index lane = 0; lane < Width; ++lane) {
      const float step = steps[Width * j + lane];
      double& value = term.value[lane];
      value = step == get_lane(coordinates_[j].kink, lane)
                  ? 0
                  : value + unit[lane] * static_cast<double>(step);
      if (constraints_.empty() || value == 0) continue;
      if (step == get_lane(constraints_[j].lower, lane)) value = penalty_.lower[i];
      if (step == get_lane(constraints_[j].upper, lane)) value = penalty_.upper[i];
      value = std::clamp(value, penalty_.lower[i], penalty_.upper[i]);
    }
    mean_change += (columns_[slots_[i]].mean + term.column.offset) * (term.value - previous);
    ++j;
  }
  if (has_intercept_) terms_[0].value += terms_[0].negative_gradient / total_weight_ - mean_change;
}

template <int Width>
int CoordinateDescent<Width>::minimize(const Indices& selected, const Lanes& lambda,
                                       const Lanes& tolerance) {
  constexpr int kMaxSweeps = 400;
  constexpr int kFullSweepPeriod = 5;
  pack(selected, lambda, tolerance);
  acceleration_.reset();
  float error = 0;
  int sweep = 1;
  for (;; ++sweep) {
    // Few coefficients leave 0 after the first sweeps. The last sweep visits all.
    const bool skips_zeros =
        sweep > kFullSweepPeriod && sweep % kFullSweepPeriod != 0 && error > 1.3F;
    const auto run = [&](const auto* rows) {
      return float_weights_.empty() ? run_sweep<false>(rows, skips_zeros)
                                    : run_sweep<true>(rows, skips_zeros);
    };
    error = narrow_rows_ ? run(narrow_rows_.get()) : run(wide_rows_.get());
    if ((!(error > 1) && !skips_zeros) || sweep == kMaxSweeps) break;
    acceleration_.advance(state_, changes_);
  }
  unpack(tolerance / total_weight_);
  max_sweep_count_ = std::max(max_sweep_count_, sweep);
  return sweep;
}

template class CoordinateDescent<1>;
template class CoordinateDescent<4>;

}  // namespace riata
