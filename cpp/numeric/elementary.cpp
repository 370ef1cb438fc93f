#include "numeric/elementary.hpp"

#include <array>
#include <numbers>

#include "numeric/simd.hpp"

namespace riata {
namespace {

using simd::Doubles;

/// Four vectors move through each step together, which hides the latency of a polynomial.
constexpr Index kWidth = 4;
using Group = std::array<Doubles, kWidth>;

template <class Function>
void transform(double* values, Index length, Function function) {
  constexpr Index kValues = 2 * kWidth;
  std::array<double, kValues> tail{};
  for (Index offset = 0; offset < length; offset += kValues) {
    const bool is_full_group = offset + kValues <= length;
    if (!is_full_group) std::copy(values + offset, values + length, tail.begin());
    double* source = is_full_group ? values + offset : tail.data();
    Group group;
    for (Index i = 0; i < kWidth; ++i) group[i] = simd::load(source + 2 * i);
    function(group);
    for (Index i = 0; i < kWidth; ++i) simd::store(source + 2 * i, group[i]);
    if (!is_full_group) std::copy_n(tail.begin(), length - offset, values + offset);
  }
}

template <std::size_t Terms>
[[gnu::always_inline]] inline Group polynomial(const std::array<double, Terms>& coefficients,
                                               const Group& x) {
  Group total;
  total.fill(simd::splat(coefficients.back()));
  for (std::size_t power = Terms - 1; power-- > 0;) {
    for (Index i = 0; i < kWidth; ++i) total[i] = total[i] * x[i] + coefficients[power];
  }
  return total;
}

constexpr auto kAtanhSeries = [] {
  std::array<double, 16> series{};
  for (int power = 0; power < 16; ++power) series[power] = 2.0 / (2 * power + 1);
  return series;
}();

// e^x = 2^k · e^r, with k the integer nearest to x / log 2. Padé's e^r is P(r) / P(−r), so `finish`
// can form e^x or 1 / (1 + e^x) from the numerator and denominator with one division.
template <class Finish>
void transform_exp(double* values, Index length, Finish finish) {
  constexpr double kLog2High = 0x1.62e42fee00000p-1;  // few bits, so that k times it is exact
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
  static constexpr std::array kEven{1.0, 5.0 / 44, 1.0 / 792, 1.0 / 665280};
  static constexpr std::array kOdd{0.5, 1.0 / 66, 1.0 / 15840};
  transform(values, length, [&](Group& x) {
    std::array<simd::Longs, kWidth> exponent;
    Group square;
    for (Index i = 0; i < kWidth; ++i) {
      x[i] = simd::min(simd::max(x[i], simd::splat(-700)), simd::splat(700));
      const Doubles shifted = x[i] * std::numbers::log2e + simd::kRoundingConstant;
      const Doubles k = shifted - simd::kRoundingConstant;
      exponent[i] = __builtin_bit_cast(simd::Longs, shifted) << 52;
      x[i] = x[i] - k * kLog2High - k * kLog2Low;
      square[i] = x[i] * x[i];
    }
    const Group even = polynomial(kEven, square);
    const Group odd = polynomial(kOdd, square);
    for (Index i = 0; i < kWidth; ++i) {
      const auto numerator = __builtin_bit_cast(simd::Longs, even[i] + x[i] * odd[i]) + exponent[i];
      x[i] = finish(__builtin_bit_cast(Doubles, numerator), even[i] - x[i] * odd[i]);
    }
  });
}

}  // namespace

void exp_in_place(double* values, Index length) {
  transform_exp(values, length,
                [](Doubles numerator, Doubles denominator) { return numerator / denominator; });
}

void logistic_tail_in_place(double* values, Index length) {
  transform_exp(values, length, [](Doubles numerator, Doubles denominator) {
    return denominator / (denominator + numerator);
  });
}

// log(1 + x) = 2 atanh(s), with s = x / (2 + x) ≤ 1/3.
void log1p_in_place(double* values, Index length) {
  transform(values, length, [](Group& x) {
    Group square;
    for (Index i = 0; i < kWidth; ++i) {
      x[i] /= 2 + x[i];
      square[i] = x[i] * x[i];
    }
    const Group series = polynomial(kAtanhSeries, square);
    for (Index i = 0; i < kWidth; ++i) x[i] *= series[i];
  });
}

}  // namespace riata
