#include "data/dense_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

using Int16Matrix = Eigen::Matrix<std::int16_t, Eigen::Dynamic, Eigen::Dynamic>;

template <class Value>
std::vector<const Value*> gather_pointers(const std::vector<const Value*>& columns,
                                          const Indices& terms, Index first_row = 0) {
  std::vector<const Value*> pointers(terms.size());
  std::ranges::transform(terms, pointers.begin(), [&](Index j) { return columns[j] + first_row; });
  return pointers;
}

/// Stores Z explicitly, since implicit centering loses digits. A wide matrix also has an int16
/// copy, which bounds Z'v at a quarter of the memory traffic.
class DenseMatrix final : public Matrix {
 public:
  DenseMatrix(RawMatrix raw, const Vector& weights, bool has_intercept)
      : Matrix(weights, raw.column_count(), has_intercept),
        has_quantized_copy_(2 * column_count() >= row_count()) {
    add_storage(std::move(raw));
  }

  DenseMatrix(const DenseMatrix& prefix, RawMatrix raw)
      : Matrix(prefix, raw.column_count()),
        has_quantized_copy_(prefix.has_quantized_copy_),
        storage_(prefix.storage_),
        columns_(prefix.columns_),
        quantized_columns_(prefix.quantized_columns_) {
    // The new storage supplies the intercept's column.
    columns_.pop_back();
    if (has_quantized_copy_) quantized_columns_.pop_back();
    add_storage(std::move(raw));
  }

  [[nodiscard]] Vector multiply(const Indices& terms, const Vector& b) const override {
    Vector out = Vector::Zero(row_count());
    gemv_columns(gather_pointers(columns_, terms), b.data(), 0, row_count(), out.data());
    return out;
  }

  [[nodiscard]] Vector multiply_transpose(const Indices& terms, const Vector& v) const override {
    Vector out = Vector::Zero(std::ssize(terms));
    gemv_transpose_columns<double>(gather_pointers(columns_, terms), v.data(), 0, row_count(),
                                   out.data());
    return out;
  }

  [[nodiscard]] std::vector<Vector> multiply_each(const Indices& terms,
                                                  std::vector<Vector> vectors) const override {
    std::vector<Vector> out(vectors.size(), Vector::Zero(row_count()));
    gemm_columns(gather_pointers(columns_, terms), vectors, out);
    return out;
  }

  [[nodiscard]] std::vector<Vector> multiply_transpose_each(
      const Indices& terms, std::vector<Vector> vectors) const override {
    std::vector<Vector> out(vectors.size(), Vector::Zero(std::ssize(terms)));
    gemm_transpose_columns(gather_pointers(columns_, terms), vectors, out);
    return out;
  }

  Vector multiply_fused(const Indices& terms, const Vector& b, Vector& product,
                        const RowBlockCallback& callback, const Vector& v) const override {
    constexpr Index kBlockRows = 1024;
    const auto columns = gather_pointers(columns_, terms);
    Vector out = Vector::Zero(b.size());
    for (Index begin = 0; begin < row_count(); begin += kBlockRows) {
      const Index end = std::min(begin + kBlockRows, row_count());
      product.segment(begin, end - begin).setZero();
      gemv_columns(columns, b.data(), begin, end, product.data());
      callback(begin, end);
      gemv_transpose_columns<double>(columns, v.data(), begin, end, out.data());
    }
    return out;
  }

  // Rounding changes a quantized vector of norm N by at most e = √n / 2 in norm, so the product of
  // two changes by at most e (2N + e).
  [[nodiscard]] std::optional<Vector> bound_multiply_transpose(const Indices& terms,
                                                               const Vector& v) const override {
    if (!has_quantized_copy_) return std::nullopt;
    std::vector<std::int16_t> quantized(quantized_length(row_count()));
    const double step_size = quantize(v.data(), row_count(), quantized.data()) / kQuantizedNorm;
    const double vector_error = std::sqrt(to_double(row_count())) / 2;
    const double product_error = vector_error * (2 * kQuantizedNorm + vector_error);

    Vector out = Vector::Zero(std::ssize(terms));
    gemv_transpose_columns<std::int16_t>(gather_pointers(quantized_columns_, terms),
                                         quantized.data(), 0, std::ssize(quantized), out.data());
    for (Index i = 0; i < out.size(); ++i)
      out[i] = (std::abs(out[i]) + product_error) * step_size * norms()[terms[i]];
    return out;
  }

  [[nodiscard]] Vector copy_column(Index j) const override { return column(j); }
  [[nodiscard]] Vector copy_column(Index j, std::span<const Index> rows) const override {
    Vector out(std::ssize(rows));
    std::ranges::transform(rows, out.data(), [z = columns_[j]](Index i) { return z[i]; });
    return out;
  }

  [[nodiscard]] Moments compute_column_moments(Index j, const Vector& weights) const override {
    return compute_moments(columns_[j], weights);
  }

  [[nodiscard]] Vector compute_gram_diagonal(const Indices& terms,
                                             const Vector& weights) const override {
    Vector out(std::ssize(terms));
    for (Index i = 0; i < out.size(); ++i)
      out[i] = weighted_sum_of_squares(columns_[terms[i]], weights.data(), row_count());
    return out;
  }

  void add_gram_rows(const Indices& terms, const Vector& weights, Precision precision,
                     std::span<double* const> out) const override {
    if (precision != Precision::kFloat64) {
      precision == Precision::kInt16 ? add_rounded_gram<std::int16_t>(terms, weights, out)
                                     : add_rounded_gram<float>(terms, weights, out);
      return;
    }
    const auto last_terms = std::span(terms).last(out.size());
    Eigen::MatrixXd weighted(std::min(row_count(), kGramBlockRows<double>), std::ssize(out));
    const auto weighted_columns = get_column_pointers(std::as_const(weighted));
    for (Index begin = 0; begin < row_count(); begin += weighted.rows()) {
      const Index length = std::min(weighted.rows(), row_count() - begin);
      for (Index i = 0; i < weighted.cols(); ++i) {
        weighted.col(i).head(length) = column(last_terms[i])
                                           .segment(begin, length)
                                           .cwiseProduct(weights.segment(begin, length));
      }
      syrk_lower_rows<double>(gather_pointers(columns_, terms, begin), weighted_columns, length,
                              nullptr, out);
    }
  }

  [[nodiscard]] std::shared_ptr<const Matrix> restandardize(const Vector& weights) const override {
    RawMatrix raw(row_count(), column_count());
    for (Index j = 0; j < column_count(); ++j) raw.column(j) = unstandardize_column(j);
    return make_dense_matrix(std::move(raw), weights, has_intercept());
  }

  [[nodiscard]] std::shared_ptr<const Matrix> append_columns(RawMatrix columns) const override {
    return std::make_shared<const DenseMatrix>(*this, std::move(columns));
  }

 private:
  struct Storage {
    RawMatrix values;
    Int16Matrix quantized;
  };

  [[nodiscard]] Eigen::Map<const Vector> column(Index j) const {
    return {columns_[j], row_count()};
  }

  /// Standardizes the columns of `raw` in place, and appends them and a column of ones.
  void add_storage(RawMatrix raw) {
    const Index count = raw.column_count();
    const auto storage = std::make_shared<Storage>(std::move(raw));
    storage_.push_back(storage);
    if (has_quantized_copy_) storage->quantized.resize(quantized_length(row_count()), count + 1);
    storage->values.column(count).setOnes();
    for (Index i = 0; i <= count; ++i) {
      const Index j = std::ssize(columns_);
      double* z = storage->values.column(i).data();
      if (i < count) standardize_column(j, z);
      columns_.push_back(z);
      if (has_quantized_copy_) {
        std::int16_t* quantized = storage->quantized.col(i).data();
        set_norm(j, kQuantizedNorm * quantize(z, row_count(), quantized));
        quantized_columns_.push_back(quantized);
      } else {
        set_norm(j, std::sqrt(dot(z, z, row_count())));
      }
    }
  }

  void standardize_column(Index j, double* data) {
    Eigen::Map<Vector> values(data, row_count());
    const Moments moments = compute_moments(data, standardization_weights());
    if (may_be_invalid(moments)) validate_column(values, j);
    const auto [center, inverse_scale] = set_moments(j, moments);
    values = (values.array() - center) * inverse_scale;
  }

  /// The products of the columns of W^½ Z, after rounding them to `Value`.
  template <class Value>
  void add_rounded_gram(const Indices& terms, const Vector& weights,
                        std::span<double* const> out) const {
    const Index block_rows = std::min(row_count(), kGramBlockRows<Value>);
    Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic> rounded(quantized_length(block_rows),
                                                                 std::ssize(terms));
    const auto columns = get_column_pointers(std::as_const(rounded));
    Vector step_sizes(rounded.cols());
    Vector weighted;
    for (Index begin = 0; begin < row_count(); begin += block_rows) {
      const Index length = std::min(block_rows, row_count() - begin);
      Vector roots = weights.segment(begin, length).cwiseSqrt();
      if constexpr (std::is_same_v<Value, float>) {
        const double max_root = roots.maxCoeff();
        if (max_root == 0) continue;
        roots *= 1 / max_root;
        step_sizes.setConstant(max_root);
        for (Index i = 0; i < rounded.cols(); ++i)
          narrow_products(columns_[terms[i]] + begin, roots.data(), length, rounded.col(i).data());
      } else {
        for (Index i = 0; i < rounded.cols(); ++i) {
          weighted = column(terms[i]).segment(begin, length).cwiseProduct(roots);
          step_sizes[i] = quantize(weighted.data(), length, rounded.col(i).data());
        }
      }
      syrk_lower_rows<Value>(columns, columns, quantized_length(length), step_sizes.data(), out);
    }
  }

  bool has_quantized_copy_;
  std::vector<std::shared_ptr<const Storage>> storage_;
  /// Pointers into `storage_`, by column index.
  std::vector<const double*> columns_;
  std::vector<const std::int16_t*> quantized_columns_;
};

}  // namespace

std::shared_ptr<const Matrix> make_dense_matrix(RawMatrix raw, const Vector& weights,
                                                bool has_intercept) {
  return std::make_shared<const DenseMatrix>(std::move(raw), weights, has_intercept);
}

}  // namespace riata
