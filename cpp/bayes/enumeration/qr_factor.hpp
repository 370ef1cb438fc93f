#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/types.hpp"

namespace riata {

/// The R factor of the undecided columns and, last, the response, after projecting out the columns
/// already in the model. It is updated by Givens rotations, which stay accurate for a small RSS.
class QrFactor {
 public:
  void reset(Index row_count, Index column_count) {
    entries_.assign(static_cast<std::size_t>(row_count) * column_count, 0);
    row_count_ = row_count;
    stride_ = column_count_ = column_count;
    offset_ = 0;
  }

  /// Copies the remaining submatrix of `other`.
  void assign(const QrFactor& other) {
    entries_.resize(std::max(entries_.size(),
                             static_cast<std::size_t>(other.row_count_) * other.column_count_));
    row_count_ = other.row_count_;
    stride_ = column_count_ = other.column_count_;
    offset_ = 0;
    for (Index i = 0; i < row_count_; ++i) std::copy_n(other.row(i), column_count_, row(i));
  }

  [[nodiscard]] Index row_count() const { return row_count_; }
  [[nodiscard]] Index column_count() const { return column_count_; }
  double* row(Index i) { return entries_.data() + offset_ + i * stride_; }
  [[nodiscard]] const double* row(Index i) const { return entries_.data() + offset_ + i * stride_; }

  /// The inner product of columns a ≤ b.
  [[nodiscard]] double compute_inner_product(Index a, Index b) const {
    double sum = 0;
    for (Index i = 0; i < std::min(a + 1, row_count_); ++i) sum += row(i)[a] * row(i)[b];
    return sum;
  }

  /// Projects the first column out of the others. Pointers to its row stay valid.
  void eliminate_first_column() {
    offset_ += stride_ + 1;
    --row_count_;
    --column_count_;
  }

  /// Discards the first column, and restores the triangular form in O(columns²).
  void delete_first_column() {
    ++offset_;
    --column_count_;
    for (Index i = 0; i + 1 < row_count_; ++i) {
      double* upper = row(i);
      double* lower = row(i + 1);
      const double length = std::sqrt(upper[i] * upper[i] + lower[i] * lower[i]);
      if (length == 0) continue;
      const double cosine = upper[i] / length;
      const double sine = lower[i] / length;
      for (Index j = i; j < column_count_; ++j) {
        const double rotated = cosine * upper[j] + sine * lower[j];
        lower[j] = cosine * lower[j] - sine * upper[j];
        upper[j] = rotated;
      }
    }
    row_count_ = std::min(row_count_, column_count_);
  }

 private:
  std::vector<double> entries_;
  Index row_count_ = 0;
  Index column_count_ = 0;
  Index stride_ = 0;
  Index offset_ = 0;
};

}  // namespace riata
