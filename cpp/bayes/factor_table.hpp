#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "bayes/bayes_factor.hpp"
#include "numeric/simd.hpp"

namespace riata {

/// A BayesFactor for inner loops: piecewise polynomials in v = 1 + z, each built on first use.
/// Every octave of v is divided into equal pieces, so the top bits of v index its piece. Each piece
/// is the Chebyshev interpolant of degree 7. Cost: about 6 ns, with a relative error below 1e-10.
class FactorTable {
 public:
  FactorTable(const BayesFactor& factor, Index max_rank);

  /// log B and the shrinkage, as the two SIMD lanes.
  [[gnu::always_inline]] simd::Doubles at(Index rank, double v) {
    const Row& row = rows_[rank];
    const auto piece_index =
        static_cast<std::uint32_t>((std::bit_cast<std::uint64_t>(v) - kOne) >> row.shift);
    const Piece* piece = piece_index < row.size ? row.pieces[piece_index] : nullptr;
    if (piece == nullptr) [[unlikely]] {
      piece = build_piece(rank, piece_index);
    }
    const auto& c = piece->coefficients;
    const simd::Doubles x = simd::splat(v - piece->center);
    const simd::Doubles square = x * x;
    return (c[0] + c[1] * x) + square * (c[2] + c[3] * x) +
           square * square * ((c[4] + c[5] * x) + square * (c[6] + c[7] * x));
  }

 private:
  static constexpr auto kOne = std::bit_cast<std::uint64_t>(1.0);
  static constexpr int kNodeCount = 8;

  struct Piece {
    std::array<simd::Doubles, kNodeCount> coefficients;
    double center;
  };
  struct Row {
    std::uint64_t shift;
    std::uint32_t size = 0;
    std::vector<const Piece*> pieces;
  };

  const Piece* build_piece(Index rank, std::uint32_t piece_index);

  BayesFactor factor_;
  std::vector<Row> rows_;
  std::vector<std::unique_ptr<Piece>> pieces_;
};

}  // namespace riata
