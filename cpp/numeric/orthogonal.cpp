#include "numeric/orthogonal.hpp"

#include <cmath>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {

// A second pass restores orthogonality if the first removed over 99% of the norm.
Vector OrthogonalBasis::orthogonalize(Vector& v) const {
  Vector coordinates = Vector::Zero(size());
  for (int pass = 0; pass < 2 && size() > 0; ++pass) {
    for (Index i = 0; i < size(); ++i) {
      const double coordinate = dot(vectors_[i], v);
      axpy(vectors_[i], -coordinate, v);
      coordinates[i] += coordinate;
    }
    if (dot(v, v) > 1e-4 * dot(coordinates, coordinates)) break;
  }
  return coordinates;
}

Vector OrthogonalBasis::add(Vector v, double min_squared_norm) {
  Vector coordinates = orthogonalize(v);
  const double squared_norm = dot(v, v);
  if (!(squared_norm > min_squared_norm)) return coordinates;
  coordinates.conservativeResize(size() + 1);
  coordinates[size()] = std::sqrt(squared_norm);
  v *= 1 / coordinates[size()];
  vectors_.push_back(std::move(v));
  return coordinates;
}

}  // namespace riata
