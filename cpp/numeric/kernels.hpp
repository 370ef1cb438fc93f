// Products of non-contiguous columns, which Eigen could only do one column at a time.
#pragma once

#include <cstdint>
#include <span>

#include "core/types.hpp"

namespace riata {

template <class Value>
using Columns = std::span<const Value* const>;

template <class EigenMatrix>
auto get_column_pointers(EigenMatrix& matrix) {
  std::vector<decltype(matrix.data())> columns(matrix.cols());
  for (Index j = 0; j < matrix.cols(); ++j) columns[j] = matrix.col(j).data();
  return columns;
}

/// The rows per call of syrk_lower_rows that keep its columns in the cache.
template <class Value>
inline constexpr Index kGramBlockRows = 4096 / sizeof(Value);

double dot(const double* a, const double* b, Index length);

/// Σ weights · values²
double weighted_sum_of_squares(const double* values, const double* weights, Index length);

/// The indices j where values[j] > level · weights[j].
Indices find_indices_above(const Vector& values, double level, const Vector& weights);

/// out += factor · values
void axpy(const Vector& values, double factor, Vector& out);

/// targets[i] += factors[i] · values, for `length` elements.
void add_outer_product(const double* values, Index length, const double* factors,
                       std::span<double* const> targets);

inline double dot(const Vector& a, const Vector& b) {
  return dot(a.data(), b.data(), a.size());
}

/// out[j] += columns[j] · vector, over the rows [begin, end).
template <class Value>
void gemv_transpose_columns(Columns<Value> columns, const Value* vector, Index begin, Index end,
                            double* out);

/// out += Σ factors[j] · columns[j], over the rows [begin, end).
void gemv_columns(Columns<double> columns, const double* factors, Index begin, Index end,
                  double* out);

/// As gemv_transpose_columns and gemv_columns for each of several vectors, with one pass over the
/// columns.
void gemm_transpose_columns(Columns<double> columns, std::span<const Vector> vectors,
                            std::span<Vector> out);
void gemm_columns(Columns<double> columns, std::span<const Vector> factors, std::span<Vector> out);

/// The last rows of a lower triangle of products: rows[i][j] += right[i] · left[j], where right[i]
/// stands for the i-th of the last right.size() columns of `left`, and j runs up to that column.
/// If `step_sizes` is given, the product of columns a and b is multiplied by step_sizes[a] ·
/// step_sizes[b].
template <class Value>
void syrk_lower_rows(Columns<Value> left, Columns<Value> right, Index length,
                     const double* step_sizes, std::span<double* const> rows);

/// The length of a quantized vector: a whole number of SIMD vectors.
constexpr Index quantized_length(Index length) {
  return (length + 7) / 8 * 8;
}

/// The norm of a quantized vector. By Cauchy–Schwarz no product of two can overflow int32.
inline constexpr double kQuantizedNorm = 32000;

/// Rounds values / step_size to int16. Returns step_size = ‖values‖ / kQuantizedNorm.
double quantize(const double* values, Index length, std::int16_t* out);

/// Rounds the products a · b to single precision, and pads them with zeros to quantized_length.
void narrow_products(const double* a, const double* b, Index length, float* out);

}  // namespace riata
