#include "numeric/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numeric/tile.hpp"

namespace riata {
namespace {

template <int Count>
void add_columns(const double* const* columns, const double* factors, Index begin, Index end,
                 double* out) {
  std::array<const double*, Count> column;
  std::array<simd::Doubles, Count> factor;
  for (int j = 0; j < Count; ++j) {
    column[j] = columns[j];
    factor[j] = simd::splat(factors[j]);
  }
  const auto add = [&](Index offset, Index step) {
    simd::Doubles total = simd::load(out + offset + step);
    for (int j = 0; j < Count; ++j) total += factor[j] * simd::load(column[j] + offset + step);
    simd::store(out + offset + step, total);
  };
  Index offset = begin;
  for (; offset + 16 <= end; offset += 16) {
#pragma GCC unroll 8
    for (Index step = 0; step < 16; step += 2) add(offset, step);
  }
  for (; offset + 2 <= end; offset += 2) add(offset, 0);
  for (; offset < end; ++offset) {
    for (int j = 0; j < Count; ++j) out[offset] += factors[j] * column[j][offset];
  }
}

/// Up to four columns from `first`; the last is repeated where there are fewer.
template <class Value>
std::array<const Value*, 4> get_four_columns(Columns<Value> columns, Index first) {
  const Index last = std::ssize(columns) - 1;
  return {columns[first], columns[std::min(first + 1, last)], columns[std::min(first + 2, last)],
          columns[std::min(first + 3, last)]};
}

}  // namespace

double dot(const double* a, const double* b, Index length) {
  return tile<1, 1>(&a, &b, 0, length)[0][0];
}

double weighted_sum_of_squares(const double* values, const double* weights, Index length) {
  std::array<simd::Doubles, 4> sums{};
  Index offset = 0;
  while (offset + 8 <= length) {
    for (simd::Doubles& sum : sums) {
      const simd::Doubles value = simd::load(values + offset);
      sum += value * value * simd::load(weights + offset);
      offset += 2;
    }
  }
  double total = simd::sum(sums[0] + sums[1] + sums[2] + sums[3]);
  for (; offset < length; ++offset) total += values[offset] * values[offset] * weights[offset];
  return total;
}

// Few values pass the test, so the indices are extracted from a bit mask without branching.
Indices find_indices_above(const Vector& values, double level, const Vector& weights) {
  constexpr Index kMaskWidth = 32;
  const Index length = values.size();
  Indices indices;
  indices.reserve(length);
  Index offset = 0;
  for (; offset + kMaskWidth <= length; offset += kMaskWidth) {
    const double* value = &values[offset];
    const double* weight = &weights[offset];
    std::uint32_t mask = 0;
#pragma GCC unroll 16
    for (Index j = 0; j < kMaskWidth; j += 2)
      mask |= simd::mask_above(simd::load(value + j), level * simd::load(weight + j)) << j;
    for (; mask != 0; mask &= mask - 1) indices.push_back(offset + std::countr_zero(mask));
  }
  for (; offset < length; ++offset) {
    if (values[offset] > level * weights[offset]) indices.push_back(offset);
  }
  return indices;
}

void axpy(const Vector& values, double factor, Vector& out) {
  const double* column = values.data();
  add_columns<1>(&column, &factor, 0, out.size(), out.data());
}

void add_outer_product(const double* values, Index length, const double* factors,
                       std::span<double* const> targets) {
  std::size_t i = 0;
  for (; i + 4 <= targets.size(); i += 4) {
    const std::array out{targets[i], targets[i + 1], targets[i + 2], targets[i + 3]};
    const std::array factor{simd::splat(factors[i]), simd::splat(factors[i + 1]),
                            simd::splat(factors[i + 2]), simd::splat(factors[i + 3])};
    Index offset = 0;
#pragma GCC unroll 2
    for (; offset + 2 <= length; offset += 2) {
      const simd::Doubles value = simd::load(values + offset);
      for (int l = 0; l < 4; ++l)
        simd::store(out[l] + offset, simd::load(out[l] + offset) + factor[l] * value);
    }
    for (int l = 0; offset < length && l < 4; ++l)
      out[l][offset] += factors[i + l] * values[offset];
  }
  for (; i < targets.size(); ++i) add_columns<1>(&values, factors + i, 0, length, targets[i]);
}

template <class Value>
void gemv_transpose_columns(Columns<Value> columns, const Value* vector, Index begin, Index end,
                            double* out) {
  Index j = 0;
  for (; j + 4 <= std::ssize(columns); j += 4) {
    const auto dots = tile<4, 1>(&columns[j], &vector, begin, end)[0];
    for (int l = 0; l < 4; ++l) out[j + l] += dots[l];
  }
  for (; j < std::ssize(columns); ++j) out[j] += tile<1, 1>(&columns[j], &vector, begin, end)[0][0];
}

void gemv_columns(Columns<double> columns, const double* factors, Index begin, Index end,
                  double* out) {
  Index j = 0;
  for (; j + 4 <= std::ssize(columns); j += 4) {
    add_columns<4>(&columns[j], factors + j, begin, end, out);
  }
  for (; j < std::ssize(columns); ++j) add_columns<1>(&columns[j], factors + j, begin, end, out);
}

void gemm_transpose_columns(Columns<double> columns, std::span<const Vector> vectors,
                            std::span<Vector> out) {
  const Index length = vectors[0].size();
  for (Index j = 0; j < std::ssize(columns); j += 4) {
    const auto four = get_four_columns(columns, j);
    const auto add = [&](Vector& sums, const auto& dots) {
      for (Index l = 0; l < std::min<Index>(4, std::ssize(columns) - j); ++l)
        sums[j + l] += dots[l];
    };
    std::size_t k = 0;
    for (; k + 2 <= vectors.size(); k += 2) {
      const std::array pair{vectors[k].data(), vectors[k + 1].data()};
      const auto dots = tile<4, 2>(four.data(), pair.data(), 0, length);
      add(out[k], dots[0]);
      add(out[k + 1], dots[1]);
    }
    if (k == vectors.size()) continue;
    const double* last = vectors[k].data();
    add(out[k], tile<4, 1>(four.data(), &last, 0, length)[0]);
  }
}

void gemm_columns(Columns<double> columns, std::span<const Vector> factors, std::span<Vector> out) {
  // These rows of four columns and of the outputs stay in the first-level cache.
  constexpr Index kBlockRows = 384;
  for (Index begin = 0; begin < out[0].size(); begin += kBlockRows) {
    const Index end = std::min(begin + kBlockRows, out[0].size());
    for (std::size_t j = 0; j < columns.size(); j += 4) {
      const auto four = columns.subspan(j, std::min<std::size_t>(4, columns.size() - j));
      for (std::size_t k = 0; k < out.size(); ++k)
        gemv_columns(four, factors[k].data() + j, begin, end, out[k].data());
    }
  }
}

template <class Value>
void syrk_lower_rows(Columns<Value> left, Columns<Value> right, Index length,
                     const double* step_sizes, std::span<double* const> rows) {
  constexpr Index kPanelSize = 8;  // right-hand columns that stay in the first-level cache
  const Index first = std::ssize(left) - std::ssize(right);
  const auto add = [&](Index i, Index j, const auto& dots) {
    const Index count = std::min<Index>(4, first + i + 1 - j);
    for (Index l = 0; l < count; ++l) {
      rows[i][j + l] +=
          step_sizes == nullptr ? dots[l] : dots[l] * step_sizes[first + i] * step_sizes[j + l];
    }
  };
  for (Index panel = 0; panel < std::ssize(right); panel += kPanelSize) {
    const Index panel_end = std::min(panel + kPanelSize, std::ssize(right));
    for (Index j = 0; j < first + panel_end; j += 4) {
      const auto four = get_four_columns(left, j);
      Index i = std::max(panel, j - first);
      for (; i + 2 <= panel_end; i += 2) {
        const auto dots = tile<4, 2>(four.data(), &right[i], 0, length);
        add(i, j, dots[0]);
        add(i + 1, j, dots[1]);
      }
      if (i < panel_end) add(i, j, tile<4, 1>(four.data(), &right[i], 0, length)[0]);
    }
  }
}

double quantize(const double* values, Index length, std::int16_t* out) {
  const double step_size = std::sqrt(dot(values, values, length)) / kQuantizedNorm;
  const double inverse = step_size > 0 ? 1 / step_size : 0;
  const auto round_pair = [&](Index offset) {
    return __builtin_bit_cast(simd::Ints,
                              simd::load(values + offset) * inverse + simd::kRoundingConstant);
  };
  const auto four = [&](Index offset) {
    return __builtin_bit_cast(
        simd::Shorts,
        __builtin_shufflevector(round_pair(offset), round_pair(offset + 2), 0, 2, 4, 6));
  };
  Index offset = 0;
  for (; offset + 8 <= length; offset += 8) {
    simd::store(out + offset,
                __builtin_shufflevector(four(offset), four(offset + 4), 0, 2, 4, 6, 8, 10, 12, 14));
  }
  for (; offset < length; ++offset)
    out[offset] = static_cast<std::int16_t>(std::rint(values[offset] * inverse));
  std::fill(out + length, out + quantized_length(length), 0);
  return step_size;
}

void narrow_products(const double* a, const double* b, Index length, float* out) {
  const auto multiply = [&](Index offset) {
    return simd::load(a + offset) * simd::load(b + offset);
  };
  Index offset = 0;
  for (; offset + 4 <= length; offset += 4)
    simd::store(out + offset, simd::narrow(multiply(offset), multiply(offset + 2)));
  for (; offset < length; ++offset) out[offset] = static_cast<float>(a[offset] * b[offset]);
  std::fill(out + length, out + quantized_length(length), 0);
}

template void gemv_transpose_columns(Columns<double>, const double*, Index, Index, double*);
template void gemv_transpose_columns(Columns<std::int16_t>, const std::int16_t*, Index, Index,
                                     double*);
template void syrk_lower_rows(Columns<double>, Columns<double>, Index, const double*,
                              std::span<double* const>);
template void syrk_lower_rows(Columns<float>, Columns<float>, Index, const double*,
                              std::span<double* const>);
template void syrk_lower_rows(Columns<std::int16_t>, Columns<std::int16_t>, Index, const double*,
                              std::span<double* const>);

}  // namespace riata
