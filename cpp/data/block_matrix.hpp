#pragma once

#include <memory>

#include "data/matrix.hpp"

namespace riata {

/// The columns of two matrices that were standardized alike. Those of `sparse` get the increasing
/// indices `sparse_terms`, and those of `dense` the other indices, in order.
std::shared_ptr<const Matrix> make_block_matrix(std::shared_ptr<const Matrix> dense,
                                                std::shared_ptr<const Matrix> sparse,
                                                Indices sparse_terms);

}  // namespace riata
