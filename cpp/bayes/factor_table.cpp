#include "bayes/factor_table.hpp"

namespace riata {

// log B has more curvature at higher ranks, so an octave has 2^t pieces with 4^t ≥ 4k.
FactorTable::FactorTable(const BayesFactor& factor, Index max_rank)
    : factor_(factor), rows_(max_rank + 1) {
  int bits = 3;
  for (Index rank = 0; rank <= max_rank; ++rank) {
    while ((Index{1} << (2 * bits - 2)) < rank) ++bits;
    rows_[rank].shift = 52 - bits;
  }
}

// Interpolates at Chebyshev nodes: divided differences, expanded into powers of v − center.
const FactorTable::Piece* FactorTable::build_piece(Index rank, std::uint32_t piece_index) {
  // cos(π (i + ½) / 8)
  static constexpr std::array<double, kNodeCount> kChebyshevNodes{
      0.9807852804032304,   0.8314696123025452,  0.5555702330196023,  0.19509032201612833,
      -0.19509032201612833, -0.5555702330196023, -0.8314696123025452, -0.9807852804032304};
  Row& row = rows_[rank];
  const auto get_boundary = [&](std::uint64_t index) {
    return std::bit_cast<double>(kOne + (index << row.shift));
  };
  const double half_width = (get_boundary(piece_index + 1) - get_boundary(piece_index)) / 2;
  Piece& piece = *pieces_.emplace_back(std::make_unique<Piece>());
  piece.center = get_boundary(piece_index) + half_width;

  auto& c = piece.coefficients;
  for (int i = 0; i < kNodeCount; ++i) {
    const Evidence evidence = factor_(rank, piece.center - 1 + half_width * kChebyshevNodes[i]);
    c[i] = simd::Doubles{evidence.log_factor, evidence.shrinkage};
  }
  for (int order = 1; order < kNodeCount; ++order) {
    for (int i = kNodeCount - 1; i >= order; --i) {
      c[i] = (c[i] - c[i - 1]) / (half_width * (kChebyshevNodes[i] - kChebyshevNodes[i - order]));
    }
  }
  for (int node = kNodeCount - 2; node >= 0; --node) {
    for (int i = node; i < kNodeCount - 1; ++i)
      c[i] -= half_width * kChebyshevNodes[node] * c[i + 1];
  }

  row.size = std::max(row.size, piece_index + 1);
  row.pieces.resize(row.size);
  return row.pieces[piece_index] = &piece;
}

}  // namespace riata
