#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "core/types.hpp"

namespace riata {

enum class StreamId : std::uint8_t {
  kChain,
  kHash,
  kIntervals,
  kFolds,
  kResample,
  kData,
  kLimit,
  kPilot
};

/// A SplitMix64 generator whose output depends only on `seed`, `stream` and `index`.
class Random {
 public:
  using result_type = std::uint64_t;

  Random(double seed, StreamId stream, Index index) {
    for (const auto part : {static_cast<std::int64_t>(seed), static_cast<std::int64_t>(stream),
                            static_cast<std::int64_t>(index)}) {
      state_ = (*this)() + static_cast<result_type>(part);
    }
    state_ = (*this)();
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    result_type bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Uniform on the open interval (0, 1).
  double uniform() {
    return (static_cast<double>(static_cast<std::int64_t>((*this)() >> 12)) + 0.5) * 0x1p-52;
  }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  /// Uniform on 0, …, bound − 1.
  Index uniform_int(Index bound) {
    return static_cast<Index>(uniform() * static_cast<double>(bound));
  }

  /// Draws index i with probability weights[i] / Σ weights.
  Index sample_categorical(const Vector& weights) {
    double remainder = uniform() * weights.sum();
    Index last = 0;
    for (Index i = 0; i < weights.size() && remainder > 0; ++i) {
      if (weights[i] > 0) last = i;
      remainder -= weights[i];
    }
    return last;
  }

  /// Not std::shuffle, whose result differs between standard libraries.
  void shuffle(Indices& indices) {
    for (Index i = std::ssize(indices) - 1; i > 0; --i)
      std::swap(indices[i], indices[uniform_int(i + 1)]);
  }

 private:
  result_type state_ = 0;
};

}  // namespace riata
