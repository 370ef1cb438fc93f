#pragma once

#include <memory>

#include "data/matrix.hpp"

namespace riata {

/// Validates `raw` and standardizes it in place under `weights`, which sum to 1.
std::shared_ptr<const Matrix> make_dense_matrix(RawMatrix raw, const Vector& weights,
                                                bool has_intercept);

}  // namespace riata
