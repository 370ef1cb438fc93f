#pragma once

#include <vector>

#include "core/types.hpp"

namespace riata {

/// An orthonormal basis built by modified Gram–Schmidt with reorthogonalization. Adding a vector of
/// length n to k others costs O(nk).
class OrthogonalBasis {
 public:
  [[nodiscard]] Index size() const { return std::ssize(vectors_); }
  [[nodiscard]] const Vector& operator[](Index i) const { return vectors_[i]; }

  /// Subtracts from `v` its projection on the basis, and returns the projection's coordinates.
  Vector orthogonalize(Vector& v) const;
  /// Adds `v`, unless its squared distance from the span is at most `min_squared_norm`. Returns its
  /// coordinates in the resulting basis.
  Vector add(Vector v, double min_squared_norm);

 private:
  std::vector<Vector> vectors_;
};

}  // namespace riata
