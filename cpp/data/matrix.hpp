#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/types.hpp"
#include "data/sparse_column.hpp"
#include "numeric/cholesky.hpp"
#include "numeric/moments.hpp"

namespace riata {

/// Unstandardized dense columns, with spare storage for the intercept's column.
class RawMatrix {
 public:
  RawMatrix(Index row_count, Index column_count) : storage_(row_count, column_count + 1) {}
  [[nodiscard]] Index row_count() const { return storage_.rows(); }
  [[nodiscard]] Index column_count() const { return storage_.cols() - 1; }
  [[nodiscard]] auto column(Index j) { return storage_.col(j); }
  /// The values of `count` columns from column `first`, in column-major order.
  std::span<double> cells(Index first, Index count) {
    return {storage_.data() + first * row_count(), static_cast<std::size_t>(count * row_count())};
  }

 private:
  Eigen::MatrixXd storage_;
};

/// The arithmetic of a Gram matrix. On dense columns, kFloat32 allows a relative error of about
/// 1e-6 for a speedup of about 2, and kInt16 one of about 1e-3 for a speedup of about 4.
enum class Precision { kFloat64, kFloat32, kInt16 };

/// A factor of lower precision is used only if every relative pivot is above this.
inline constexpr double kMinApproximatePivot = 1e-3;

/// The standardized design matrix Z, as a linear operator. Column j is x_j / scale(j) − shift(j):
/// centered if there is an intercept, and scaled to a weighted mean square of 1. A column of ones
/// follows, at intercept_index(). An implementation may store Z, or center and scale implicitly.
///
/// `terms` is always a list of column indices, in any order, and W is diag(weights).
class Matrix {
 public:
  /// Called when rows [begin, end) of Zb are ready. It writes the same rows of v.
  using RowBlockCallback = std::function<void(Index begin, Index end)>;
  using Gram = std::shared_ptr<const Eigen::MatrixXd>;

  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  virtual ~Matrix() = default;

  [[nodiscard]] Index row_count() const { return weights_.size(); }
  /// Excludes the intercept's column.
  [[nodiscard]] Index column_count() const { return means_.size(); }
  [[nodiscard]] Index intercept_index() const { return column_count(); }
  [[nodiscard]] bool has_intercept() const { return has_intercept_; }

  /// The matrix with one row for each row of the data: this one, unless it is stacked.
  [[nodiscard]] virtual const Matrix& source() const { return *this; }
  /// The adjacent columns that stand for one column of source(), or for its intercept.
  [[nodiscard]] Index predictor_count() const { return predictor_count_; }
  /// The blocks of rows that each stand for the rows of source().
  [[nodiscard]] Index stack_count() const { return row_count() / source().row_count(); }
  /// What column `predictor` of a source column with these `values` would be.
  [[nodiscard]] virtual Vector stack_column(Vector values, Index /*predictor*/) const {
    return values;
  }

  /// The weights of the standardization, which sum to 1.
  [[nodiscard]] const Vector& standardization_weights() const { return weights_; }
  /// The weighted mean of each raw column.
  [[nodiscard]] const Vector& means() const { return means_; }
  /// That of each raw column; exactly 0 if the column is constant up to roundoff.
  [[nodiscard]] const Vector& standard_deviations() const { return standard_deviations_; }
  /// The divisor of a raw column; 0 if its standardized column is all zeros.
  [[nodiscard]] double scale(Index column) const { return scales_[column]; }
  /// The center of a raw column, divided by its scale.
  [[nodiscard]] double shift(Index column) const { return shifts_[column]; }
  /// The unweighted Euclidean norm of each column of Z, the intercept's included.
  [[nodiscard]] const Vector& norms() const { return norms_; }

  /// The multiply-adds of a product with column j, for estimates of cost.
  [[nodiscard]] virtual Index count_stored_values(Index /*j*/) const { return row_count(); }
  /// Their sum over `terms`.
  [[nodiscard]] double sum_stored_values(const Indices& terms) const;
  /// That sum for all columns, divided by the number of cells.
  [[nodiscard]] double compute_stored_fraction() const;
  /// The entries of raw column j that are not 0, however it is stored.
  [[nodiscard]] virtual Index count_nonzeros(Index j) const;
  /// Column j of Z, if it is stored sparsely; otherwise null.
  [[nodiscard]] virtual const SparseColumn* get_sparse_column(Index /*j*/) const { return nullptr; }

  /// Z[, terms] b
  [[nodiscard]] virtual Vector multiply(const Indices& terms, const Vector& b) const = 0;
  /// Z[, terms]' v
  [[nodiscard]] virtual Vector multiply_transpose(const Indices& terms, const Vector& v) const = 0;
  /// multiply and multiply_transpose for each of several vectors.
  [[nodiscard]] virtual std::vector<Vector> multiply_each(const Indices& terms,
                                                          std::vector<Vector> vectors) const;
  [[nodiscard]] virtual std::vector<Vector> multiply_transpose_each(
      const Indices& terms, std::vector<Vector> vectors) const;
  /// Sets `product` to Z[, terms] b, lets `callback` write `v`, and returns Z[, terms]' v. An
  /// implementation may work in blocks of rows, so that the second product reads from the cache.
  virtual Vector multiply_fused(const Indices& terms, const Vector& b, Vector& product,
                                const RowBlockCallback& callback, const Vector& v) const;
  /// Upper bounds on |Z[, terms]' v|, if they are cheaper than the product itself.
  [[nodiscard]] virtual std::optional<Vector> bound_multiply_transpose(const Indices& terms,
                                                                       const Vector& v) const;

  [[nodiscard]] virtual Vector copy_column(Index j) const = 0;
  /// Z[rows, j]
  [[nodiscard]] virtual Vector copy_column(Index j, std::span<const Index> rows) const = 0;
  /// Raw column j, up to roundoff; all zeros if scale(j) is 0.
  [[nodiscard]] Vector unstandardize_column(Index j) const;
  /// Converts coefficients of the columns `terms` of Z to coefficients of the raw columns.
  [[nodiscard]] Vector unstandardize_coefficients(const Indices& terms, Vector values) const;

  /// The moments of column j of Z under other `weights`, which sum to 1.
  [[nodiscard]] virtual Moments compute_column_moments(Index j, const Vector& weights) const = 0;
  /// The diagonal of Z'WZ for `terms`.
  [[nodiscard]] virtual Vector compute_gram_diagonal(const Indices& terms,
                                                     const Vector& weights) const = 0;
  /// Adds the last out.size() rows of the lower triangle of Z'WZ for `terms` to `out`.
  /// A precision below kFloat64 requires that `out` is the whole triangle.
  virtual void add_gram_rows(const Indices& terms, const Vector& weights, Precision precision,
                             std::span<double* const> out) const = 0;
  /// The Cholesky factor of Z'WZ for `terms`. Rejected columns are erased from `terms`.
  Cholesky factorize_gram(Indices& terms, const Vector& weights, IfDependent policy) const;
  /// All of Z'WZ. That of the standardization weights is cached, and downdated for folds.
  [[nodiscard]] Gram compute_gram(const Vector& weights) const;
  /// Z[, terms]' W z_j for each j in `columns`.
  [[nodiscard]] std::vector<Vector> compute_gram_columns(const Indices& terms,
                                                         const Indices& columns,
                                                         const Vector& weights) const;

  /// The same raw columns, standardized under other `weights`.
  [[nodiscard]] virtual std::shared_ptr<const Matrix> restandardize(
      const Vector& weights) const = 0;
  /// These columns followed by `columns`, standardized in the same way. The result shares the
  /// storage of this matrix.
  [[nodiscard]] virtual std::shared_ptr<const Matrix> append_columns(RawMatrix columns) const = 0;

 protected:
  /// A standardized value is (x − center) · inverse_scale.
  struct Standardization {
    double center;
    double inverse_scale;
  };

  /// The implementation then calls set_moments and set_norm for each of its columns.
  Matrix(Vector weights, Index column_count, bool has_intercept);
  /// Starts with the statistics of the columns of `prefix`.
  Matrix(const Matrix& prefix, Index added_column_count);

  /// Repeats the statistics of each column of `source`, for a stacked matrix.
  Matrix(const Matrix& source, Index predictor_count, Index stack_count);

  /// Any invalid value shows in a column's moments, so the other columns need no validation.
  static bool may_be_invalid(Moments moments) {
    return !(moments.deviation > 1e-120 && moments.deviation < 1e120);
  }
  /// Throws unless the raw `values` are finite and of a safe magnitude.
  static void validate_column(const Vector& values, Index column);
  Standardization set_moments(Index column, Moments moments);
  void set_norm(Index column, double norm) { norms_[column] = norm; }

 private:
  /// The upper triangle of Z'WZ, unless downdating would be slow or inaccurate.
  [[nodiscard]] std::optional<Eigen::MatrixXd> downdate_gram(const Vector& weights) const;

  Vector weights_;
  bool has_intercept_;
  Index predictor_count_ = 1;
  Vector means_;
  Vector standard_deviations_;
  Vector scales_;
  Vector shifts_;
  Vector norms_;
  mutable Gram cached_gram_;
};

/// kFloat32 where that saves noticeable time on a Gram matrix of `size` columns, and else kFloat64.
inline Precision choose_accurate_precision(const Matrix& design, Index size) {
  const bool is_large = size >= 10 && to_double(design.row_count()) * to_double(size * size) >= 5e5;
  return is_large ? Precision::kFloat32 : Precision::kFloat64;
}

}  // namespace riata
