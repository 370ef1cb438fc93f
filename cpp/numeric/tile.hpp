// The inner loop of every product of columns.
#pragma once

#include <array>

#include "core/types.hpp"
#include "numeric/simd.hpp"

namespace riata {

/// The dot products of `Left` arrays with `Right` others over [begin, end), as result[right][left].
/// The running sums stay in registers, so each value that is loaded serves several products. V8
/// does all the loads of a pass first, so sums and loads together must fit in 14 registers.
template <int Left, int Right, class Value>
[[gnu::always_inline]] inline auto tile(const Value* const* left, const Value* const* right,
                                        Index begin, Index end) {
  using Sums = decltype(simd::products(simd::load(*left), simd::load(*right)));
  constexpr Index kLanes = 16 / sizeof(Value);
  constexpr int kSteps = Left * Right >= 8 ? 1 : (Left * Right >= 4 ? 2 : 4);
  constexpr int kDepth = Left * Right >= 4 ? 1 : 2;

  std::array<std::array<Sums, Left>, static_cast<std::size_t>(Right) * kDepth> sums{};
  const auto add = [&] [[gnu::always_inline]] (Index offset, int step) {
    for (int l = 0; l < Left; ++l) {
      const auto lanes = simd::load(left[l] + offset + step * kLanes);
      for (int r = 0; r < Right; ++r) {
        sums[step % kDepth * Right + r][l] +=
            simd::products(lanes, simd::load(right[r] + offset + step * kLanes));
      }
    }
  };
  Index offset = begin;
  for (; offset + kSteps * kLanes <= end; offset += kSteps * kLanes) {
    for (int step = 0; step < kSteps; ++step) add(offset, step);
  }
  if constexpr (kSteps > 1) {
    for (; offset + kLanes <= end; offset += kLanes) add(offset, 0);
  }

  std::array<std::array<decltype(simd::sum(Sums{})), Left>, Right> result;
  for (int r = 0; r < Right; ++r) {
    for (int l = 0; l < Left; ++l) {
      for (int layer = 1; layer < kDepth; ++layer) sums[r][l] += sums[layer * Right + r][l];
      result[r][l] = simd::sum(sums[r][l]);
    }
  }
  // Narrower arrays are padded to whole vectors; those of doubles may have one value left.
  if (offset < end) {
    for (int r = 0; r < Right; ++r) {
      for (int l = 0; l < Left; ++l) result[r][l] += left[l][offset] * right[r][offset];
    }
  }
  return result;
}

}  // namespace riata
