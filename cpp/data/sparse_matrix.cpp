#include "data/sparse_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "data/block_matrix.hpp"
#include "data/dense_matrix.hpp"

namespace riata {
namespace {

/// Σ value · v[row] over the stored entries, before the multiplier.
double dot_stored(const SparseColumn& column, const double* v) {
  const std::int32_t* rows = column.rows;
  const double* values = column.values;
  double even = 0;
  double odd = 0;
  Index i = 0;
  if (values == nullptr) {
    for (; i + 1 < column.count; i += 2) {
      even += v[rows[i]];
      odd += v[rows[i + 1]];
    }
    return even + odd + (i < column.count ? v[rows[i]] : 0);
  }
  for (; i + 1 < column.count; i += 2) {
    even += values[i] * v[rows[i]];
    odd += values[i + 1] * v[rows[i + 1]];
  }
  return even + odd + (i < column.count ? values[i] * v[rows[i]] : 0);
}

Moments compute_sparse_moments(const SparseColumn& column, const Vector& weights) {
  // Above this, the weight of the other rows would lose digits as a difference from 1.
  constexpr double kMaxStoredWeight = 0.9;
  double stored_weight = 0;
  double mean = 0;
  column.visit([&](Index row, double value) {
    stored_weight += weights[row];
    mean += weights[row] * value;
  });
  if (stored_weight > kMaxStoredWeight)
    return compute_moments(column.to_dense(weights.size()).data(), weights);
  double variance = (1 - stored_weight) * mean * mean;
  column.visit(
      [&](Index row, double value) { variance += weights[row] * (value - mean) * (value - mean); });
  return {mean + column.offset, std::sqrt(variance)};
}

/// The entries of some columns by row, each row's in decreasing order of column.
struct CompressedRows {
  struct Entry {
    Index column;
    double value;
  };

  /// Each value is multiplied by its row's weight.
  CompressedRows(const std::vector<SparseColumn>& columns, std::span<const Index> terms,
                 const Vector& weights)
      : pointers(weights.size() + 1) {
    for (const Index j : terms) columns[j].visit([&](Index row, double) { ++pointers[row]; });
    std::partial_sum(pointers.begin(), pointers.end(), pointers.begin());
    entries.resize(pointers.back());
    for (Index i = 0; i < std::ssize(terms); ++i) {
      columns[terms[i]].visit(
          [&](Index row, double value) { entries[--pointers[row]] = {i, weights[row] * value}; });
    }
  }

  Indices pointers;
  std::vector<Entry> entries;
};

class SparseMatrix final : public Matrix, public std::enable_shared_from_this<SparseMatrix> {
 public:
  SparseMatrix(std::vector<RawSparseColumn> raw, const Vector& weights, bool has_intercept)
      : Matrix(weights, std::ssize(raw), has_intercept), raw_(std::move(raw)) {
    columns_.reserve(raw_.size() + 1);
    for (Index j = 0; j < column_count(); ++j) {
      SparseColumn column = raw_[j].get_view();
      const Moments moments = compute_sparse_moments(column, weights);
      if (column.count > 0 && may_be_invalid(moments))
        validate_column(column.to_dense(row_count()), j);
      const auto [center, inverse_scale] = set_moments(j, moments);
      column.multiplier *= inverse_scale;
      column.offset = -center * inverse_scale;
      double square = to_double(row_count() - column.count) * column.offset * column.offset;
      column.visit([&](Index, double value) {
        square += (value + column.offset) * (value + column.offset);
      });
      set_norm(j, std::sqrt(square));
      columns_.push_back(column);
    }
    columns_.push_back({.offset = 1});
    set_norm(intercept_index(), std::sqrt(to_double(row_count())));
  }

  [[nodiscard]] const SparseColumn* get_sparse_column(Index j) const override {
    return &columns_[j];
  }
  [[nodiscard]] Index count_stored_values(Index j) const override { return columns_[j].count; }
  [[nodiscard]] Index count_nonzeros(Index j) const override {
    Index count = 0;
    columns_[j].visit([&](Index, double value) { count += value != 0 ? 1 : 0; });
    return count;
  }

  [[nodiscard]] Vector multiply(const Indices& terms, const Vector& b) const override {
    double offset = 0;
    for (Index i = 0; i < b.size(); ++i) offset += b[i] * columns_[terms[i]].offset;
    Vector product = Vector::Constant(row_count(), offset);
    double* const out = product.data();
    for (Index i = 0; i < b.size(); ++i) {
      SparseColumn column = columns_[terms[i]];
      column.multiplier *= b[i];
      column.visit([out](Index row, double value) { out[row] += value; });
    }
    return product;
  }

  [[nodiscard]] Vector multiply_transpose(const Indices& terms, const Vector& v) const override {
    const double total = terms.empty() ? 0 : v.sum();
    Vector out(std::ssize(terms));
    for (Index i = 0; i < out.size(); ++i) {
      const SparseColumn& column = columns_[terms[i]];
      out[i] = column.multiplier * dot_stored(column, v.data()) + column.offset * total;
    }
    return out;
  }

  [[nodiscard]] Vector copy_column(Index j) const override {
    return columns_[j].to_dense(row_count());
  }
  [[nodiscard]] Vector copy_column(Index j, std::span<const Index> rows) const override {
    return gather(copy_column(j), Indices(rows.begin(), rows.end()));
  }

  [[nodiscard]] Moments compute_column_moments(Index j, const Vector& weights) const override {
    return compute_sparse_moments(columns_[j], weights);
  }

  [[nodiscard]] Vector compute_gram_diagonal(const Indices& terms,
                                             const Vector& weights) const override {
    const double total = weights.sum();
    Vector out(std::ssize(terms));
    for (Index i = 0; i < out.size(); ++i) {
      const SparseColumn& column = columns_[terms[i]];
      const double offset = column.offset;
      double square = total * offset * offset;
      column.visit(
          [&](Index row, double value) { square += weights[row] * value * (value + 2 * offset); });
      out[i] = square;
    }
    return out;
  }

  // For z_j = x_j + o_j, z_a'Wz_b = x_a'Wx_b + o_a x_b'w + o_b (x_a'w + o_a Σw). The first term
  // costs one operation for each pair of entries in a row.
  void add_gram_rows(const Indices& terms, const Vector& weights, Precision /*precision*/,
                     std::span<double* const> out) const override {
    const Index first = std::ssize(terms) - std::ssize(out);
    const CompressedRows last_columns(columns_, std::span(terms).last(out.size()), weights);
    Vector sums(std::ssize(terms));
    Vector offsets(std::ssize(terms));
    for (Index b = 0; b < sums.size(); ++b) {
      double sum = 0;
      columns_[terms[b]].visit([&](Index row, double value) {
        sum += weights[row] * value;
        for (Index i = last_columns.pointers[row]; i < last_columns.pointers[row + 1]; ++i) {
          const auto [a, weighted] = last_columns.entries[i];
          if (first + a < b) break;
          out[a][b] += weighted * value;
        }
      });
      sums[b] = sum;
      offsets[b] = columns_[terms[b]].offset;
    }
    const double total = weights.sum();
    for (Index a = first; a < sums.size(); ++a) {
      Eigen::Map<Vector>(out[a - first], a + 1) +=
          offsets[a] * sums.head(a + 1) + (sums[a] + offsets[a] * total) * offsets.head(a + 1);
    }
  }

  [[nodiscard]] std::shared_ptr<const Matrix> restandardize(const Vector& weights) const override {
    return make_sparse_matrix(raw_, weights, has_intercept());
  }

  [[nodiscard]] std::shared_ptr<const Matrix> append_columns(RawMatrix columns) const override {
    return make_block_matrix(
        make_dense_matrix(std::move(columns), standardization_weights(), has_intercept()),
        shared_from_this(), make_index_range(column_count()));
  }

 private:
  std::vector<RawSparseColumn> raw_;
  /// They point into `raw_`. The intercept's column has no entries, and the offset 1.
  std::vector<SparseColumn> columns_;
};

}  // namespace

CompressedColumns make_indicator_columns(const Indices& codes, Index level_count) {
  CompressedColumns columns{.pointers = Indices(level_count + 1)};
  const auto is_level = [&](Index code) { return code >= 0 && code < level_count; };
  for (const Index code : codes) {
    if (is_level(code)) ++columns.pointers[code];
  }
  std::partial_sum(columns.pointers.begin(), columns.pointers.end(), columns.pointers.begin());
  columns.rows.resize(columns.pointers.back());
  for (Index row = std::ssize(codes) - 1; row >= 0; --row) {
    if (is_level(codes[row]))
      columns.rows[--columns.pointers[codes[row]]] = static_cast<std::int32_t>(row);
  }
  return columns;
}

// A column of equal values needs only its rows, which halves the memory traffic of a product.
SparseColumn RawSparseColumn::get_view() const {
  const Index begin = source->pointers[index];
  SparseColumn column{.rows = source->rows.data() + begin, .count = stored_count()};
  if (source->values.size() == 0 || column.count == 0) return column;
  const double* values = source->values.data() + begin;
  if (std::all_of(values, values + column.count, [&](double value) { return value == *values; })) {
    column.multiplier = *values;
  } else {
    column.values = values;
  }
  return column;
}

std::shared_ptr<const Matrix> make_sparse_matrix(std::vector<RawSparseColumn> columns,
                                                 const Vector& weights, bool has_intercept) {
  return std::make_shared<const SparseMatrix>(std::move(columns), weights, has_intercept);
}

}  // namespace riata
