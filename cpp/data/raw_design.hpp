#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "data/matrix.hpp"
#include "data/sparse_matrix.hpp"

namespace riata {

/// The unstandardized columns of a design, as they were given.
struct RawDesign {
  // NOLINTNEXTLINE(google-explicit-constructor): a dense matrix is a design
  RawDesign(RawMatrix dense_columns) : dense(std::move(dense_columns)) {}

  /// Inserts `columns`, at the indices from `first_term`, after any earlier sparse columns.
  void add_sparse_columns(CompressedColumns columns, Index first_term);

  /// The columns that are not in `sparse_terms`, in order.
  RawMatrix dense;
  std::vector<RawSparseColumn> sparse;
  Indices sparse_terms;
};

/// Validates `raw` and standardizes it under `weights`, which sum to 1. A sparse column with
/// entries in most rows becomes dense, which is faster and centers it exactly.
std::shared_ptr<const Matrix> make_matrix(RawDesign raw, const Vector& weights, bool has_intercept);

}  // namespace riata
