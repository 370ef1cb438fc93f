#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "data/matrix.hpp"

namespace riata {

/// Raw columns in compressed sparse column (CSC) form. No column repeats a row.
struct CompressedColumns {
  [[nodiscard]] Index column_count() const { return std::ssize(pointers) - 1; }

  /// Column j has the entries from pointers[j] to pointers[j + 1].
  Indices pointers{0};
  std::vector<std::int32_t> rows;
  /// Empty if every value is 1.
  Vector values;
};

/// The indicator columns of the codes 0 … level_count − 1. Any other code is in no column. The
/// result stores one row index per code, and no values.
CompressedColumns make_indicator_columns(const Indices& codes, Index level_count);

/// One column of a CompressedColumns, which it keeps alive.
struct RawSparseColumn {
  [[nodiscard]] Index stored_count() const {
    return source->pointers[index + 1] - source->pointers[index];
  }
  [[nodiscard]] SparseColumn get_view() const;

  std::shared_ptr<const CompressedColumns> source;
  Index index;
};

/// Validates `columns`. The result centers and scales them implicitly, under `weights`, which sum
/// to
/// 1. That loses the digits of a column's mean divided by its standard deviation.
std::shared_ptr<const Matrix> make_sparse_matrix(std::vector<RawSparseColumn> columns,
                                                 const Vector& weights, bool has_intercept);

}  // namespace riata
