#include "solver/anderson_acceleration.hpp"

#include <algorithm>

#include "numeric/cholesky.hpp"
#include "numeric/simd.hpp"

namespace riata {
namespace {

constexpr Index kFloatLaneCount = 4;

/// The inner product in each lane. `length` is a multiple of the number of lanes.
simd::Floats dot_lanes(const float* a, const float* b, Index length) {
  std::array<simd::Floats, 2> sums{};
  Index i = 0;
  for (; i + 2 * kFloatLaneCount <= length; i += 2 * kFloatLaneCount) {
    sums[0] += simd::load(a + i) * simd::load(b + i);
    sums[1] += simd::load(a + i + kFloatLaneCount) * simd::load(b + i + kFloatLaneCount);
  }
  if (i < length) sums[0] += simd::load(a + i) * simd::load(b + i);
  return sums[0] + sums[1];
}

}  // namespace

// The weights that minimize the norm of the combined residuals, and sum to 1; or else zeros.
Vector AndersonAcceleration::compute_weights(Index lane, Index size) const {
  // Single precision resolves the Gram matrix to about this fraction of its diagonal.
  constexpr double kRelativeRidge = 1e-5;
  Cholesky factor(size);
  const auto fill = [&](std::span<double* const> rows) {
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j <= i; ++j)
        rows[i][j] = static_cast<double>(gram_[i][j][lane]) * (i == j ? 1 + kRelativeRidge : 1);
    }
  };
  factor.append(size, fill, IfDependent::kKeep);
  Vector weights = factor.solve(Vector::Ones(size));
  weights /= weights.sum();
  if (!weights.allFinite()) weights.setZero();
  return weights;
}

void AndersonAcceleration::advance(Floats& state, Floats& residual) {
  // An iterate whose squared residual exceeds the previous one's by this factor is discarded.
  constexpr float kMaxResidualGrowth = 4;
  constexpr Index kRingSize = kDepth + 1;
  const auto multiply = [&](const Floats& a, const Floats& b) {
    const simd::Floats products = dot_lanes(a.data(), b.data(), a.size());
    return has_independent_lanes_ ? products : simd::Floats{} + simd::sum(products);
  };
  const simd::Floats square = multiply(residual, residual);
  if (const Index last = (count_ + kDepth) % kRingSize;
      count_ > 1 && !(simd::sum(square) < kMaxResidualGrowth * simd::sum(gram_[last][last]))) {
    state.swap(states_[last]);
    residual.setZero();
    reset();
    return;
  }
  const Index slot = count_++ % kRingSize;
  const Index size = std::min(count_, kRingSize);
  states_[slot].swap(state);
  state.resize(states_[slot].size());
  residuals_[slot].swap(residual);
  const Floats& newest = residuals_[slot];
  residual.setZero(newest.size());
  for (Index i = 0; i < size; ++i)
    gram_[i][slot] = gram_[slot][i] = i == slot ? square : multiply(residuals_[i], newest);

  // Differences from the newest state keep the rounding error of large weights small.
  std::array<const float*, kDepth> others{};
  std::array<simd::Floats, kDepth> factors{};
  Vector weights;
  for (Index lane = 0; lane < kFloatLaneCount; ++lane) {
    if (lane == 0 || has_independent_lanes_) weights = compute_weights(lane, size);
    for (Index i = 0; i < kDepth; ++i) {
      const Index other = (slot + 1 + i) % kRingSize;
      others[i] = states_[other < size ? other : slot].data();
      factors[i][lane] = other < size ? static_cast<float>(weights[other]) : 0;
    }
  }
  const float* base = states_[slot].data();
  float* const out = state.data();
  for (Index i = 0; i < state.size(); i += kFloatLaneCount) {
    const simd::Floats value = simd::load(base + i);
    simd::Floats change{};
#pragma GCC unroll 6
    for (Index j = 0; j < kDepth; ++j) change += factors[j] * (simd::load(others[j] + i) - value);
    simd::store(out + i, value + change);
  }
}

}  // namespace riata
