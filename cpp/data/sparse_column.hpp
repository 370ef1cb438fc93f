#pragma once

#include <cstdint>

#include "core/types.hpp"

namespace riata {

/// A view of a column that is `offset` in every row, plus multiplier · values[i] in rows[i].
struct SparseColumn {
  /// Calls action(row, multiplier · value) for each stored entry.
  template <class Action>
  void visit(Action action) const {
    const double factor = multiplier;
    if (values == nullptr) {
      for (Index i = 0; i < count; ++i) action(rows[i], factor);
    } else {
      for (Index i = 0; i < count; ++i) action(rows[i], factor * values[i]);
    }
  }

  [[nodiscard]] Vector to_dense(Index row_count) const {
    Vector dense = Vector::Constant(row_count, offset);
    visit([&](Index row, double value) { dense[row] += value; });
    return dense;
  }

  const std::int32_t* rows = nullptr;
  /// Null if every value is 1.
  const double* values = nullptr;
  Index count = 0;
  double multiplier = 1;
  double offset = 0;
};

}  // namespace riata
