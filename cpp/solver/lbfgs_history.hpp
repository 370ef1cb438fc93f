#pragma once

#include <span>
#include <vector>

#include "core/types.hpp"

namespace riata {

/// L-BFGS corrections to a stale Cholesky factor L, by the two-loop recursion over the last m = 8
/// secant pairs (s, y). Pairs are stored as (L's, L⁻¹y), so the initial inverse Hessian is a
/// multiple of the identity, and an entering term only appends a 0. A product costs O(mk).
class LbfgsHistory {
 public:
  void clear() { vectors_.clear(); }
  /// Records that `step` increased the gradient by `gradient_change`.
  void add_secant_pair(Vector step, Vector gradient_change);
  [[nodiscard]] Vector multiply_inverse_hessian(Vector gradient) const;
  /// Pads every stored vector with zeros to `size`.
  void pad(Index size);
  /// The stored vectors, for Cholesky::remove.
  std::span<Vector> vectors() { return vectors_; }

 private:
  /// s and y alternately, oldest first.
  std::vector<Vector> vectors_;
};

}  // namespace riata
