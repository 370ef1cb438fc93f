// 128-bit vectors. The compilers' vector extension serves WebAssembly and native builds alike.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace riata::simd {

using Doubles = double __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(16)));
using Longs = std::uint64_t __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
using Shorts = std::int16_t __attribute__((vector_size(16)));

template <class Lanes, class Value>
Lanes load_as(const Value* source) {
  Lanes lanes;
  std::memcpy(&lanes, source, sizeof lanes);
  return lanes;
}

inline Doubles load(const double* source) {
  return load_as<Doubles>(source);
}
inline Floats load(const float* source) {
  return load_as<Floats>(source);
}
inline Shorts load(const std::int16_t* source) {
  return load_as<Shorts>(source);
}

template <class Lanes, class Value>
void store(Value* target, Lanes lanes) {
  std::memcpy(target, &lanes, sizeof lanes);
}

inline Doubles splat(double value) {
  return Doubles{value, value};
}

inline double sum(Doubles lanes) {
  return lanes[0] + lanes[1];
}
inline float sum(Floats lanes) {
  return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}
inline std::int32_t sum(Ints lanes) {
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

inline Doubles products(Doubles a, Doubles b) {
  return a * b;
}

inline Floats products(Floats a, Floats b) {
  return a * b;
}

/// The products of eight pairs, added two by two.
inline Ints products(Shorts a, Shorts b) {
#ifdef __wasm_simd128__
  return wasm_i32x4_dot_i16x8(__builtin_bit_cast(v128_t, a), __builtin_bit_cast(v128_t, b));
#else
  return Ints{a[0] * b[0] + a[1] * b[1], a[2] * b[2] + a[3] * b[3], a[4] * b[4] + a[5] * b[5],
              a[6] * b[6] + a[7] * b[7]};
#endif
}

/// A bit for each lane, set where a > b.
inline std::uint32_t mask_above(Doubles a, Doubles b) {
#ifdef __wasm_simd128__
  return wasm_i64x2_bitmask(__builtin_bit_cast(v128_t, a > b));
#else
  return (a[0] > b[0] ? 1 : 0) + (a[1] > b[1] ? 2 : 0);
#endif
}

inline Doubles max(Doubles a, Doubles b) {
  return a < b ? b : a;
}
inline Doubles min(Doubles a, Doubles b) {
  return b < a ? b : a;
}

inline Floats max(Floats a, Floats b) {
  return a < b ? b : a;
}
inline Floats min(Floats a, Floats b) {
  return b < a ? b : a;
}

inline bool are_equal(float a, float b) {
  return a == b;
}
inline bool are_equal(Floats a, Floats b) {
#ifdef __wasm_simd128__
  return wasm_i32x4_all_true(__builtin_bit_cast(v128_t, a == b));
#else
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
#endif
}

/// Rounds four doubles to single precision.
inline Floats narrow(Doubles low, Doubles high) {
  using FloatPair = float __attribute__((vector_size(8)));
  return __builtin_shufflevector(__builtin_convertvector(low, FloatPair),
                                 __builtin_convertvector(high, FloatPair), 0, 1, 2, 3);
}

/// Scalar versions without a branch, which WebAssembly has only for vectors.
inline float max(float a, float b) {
#ifdef __wasm_simd128__
  return wasm_f32x4_extract_lane(wasm_f32x4_pmax(wasm_f32x4_splat(a), wasm_f32x4_splat(b)), 0);
#else
  return a < b ? b : a;
#endif
}
inline float min(float a, float b) {
#ifdef __wasm_simd128__
  return wasm_f32x4_extract_lane(wasm_f32x4_pmin(wasm_f32x4_splat(a), wasm_f32x4_splat(b)), 0);
#else
  return b < a ? b : a;
#endif
}

/// Adding this rounds a small double to an integer, which the sum's low bits then hold.
inline constexpr double kRoundingConstant = 0x1.8p52;

}  // namespace riata::simd
