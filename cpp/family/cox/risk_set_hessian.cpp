#include "family/cox/risk_set_hessian.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// Adds the last out.size() rows of the lower triangle of A'A to `out`.
void add_cross_product(const Eigen::MatrixXd& a, Precision precision,
                       std::span<double* const> out) {
  const bool is_exact = precision != Precision::kInt16;
  const Index block_rows =
      std::min(a.rows(), is_exact ? kGramBlockRows<double> : kGramBlockRows<std::int16_t>);
  Eigen::Matrix<std::int16_t, Eigen::Dynamic, Eigen::Dynamic> quantized(
      is_exact ? 0 : quantized_length(block_rows), a.cols());
  const auto quantized_columns = get_column_pointers(std::as_const(quantized));
  auto columns = get_column_pointers(a);
  Vector step_sizes(a.cols());
  for (Index begin = 0; begin < a.rows(); begin += block_rows) {
    const Index length = std::min(block_rows, a.rows() - begin);
    for (Index j = 0; j < a.cols(); ++j) columns[j] = &a(begin, j);
    if (is_exact) {
      syrk_lower_rows<double>(columns, std::span(columns).last(out.size()), length, nullptr, out);
      continue;
    }
    for (Index j = 0; j < a.cols(); ++j)
      step_sizes[j] = quantize(columns[j], length, quantized.col(j).data());
    syrk_lower_rows<std::int16_t>(quantized_columns, quantized_columns, quantized_length(length),
                                  step_sizes.data(), out);
  }
}

}  // namespace

RiskSetHessian::RiskSetHessian(PartialLikelihood likelihood, const Vector& constraint)
    : likelihood_(std::move(likelihood)),
      constraint_(constraint),
      diagonal_((1 + 1e-12) * likelihood_.compute_expected_events()) {}

Vector RiskSetHessian::multiply(const Vector& v) const {
  return diagonal_.cwiseProduct(v) - likelihood_.multiply_correction(v) +
         dot(constraint_, v) * constraint_;
}

void RiskSetHessian::add_gram_rows(const Matrix& design, const Indices& terms, Precision precision,
                                   std::span<double* const> out) const {
  // With fewer new rows than this fraction, or a larger MZ, one product for each row is better.
  constexpr Index kMinRowDivisor = 6;
  constexpr double kMaxRootCells = 4e7;
  // A rounded diagonal entry that falls below this fraction has lost its digits to cancellation.
  constexpr double kMinRemainingFraction = 0.1;
  const Index size = std::ssize(terms);
  const Index count = std::ssize(out);
  if (count == 0 || kMinRowDivisor * count < size ||
      to_double(design.row_count()) * to_double(size) > kMaxRootCells) {
    PredictorHessian::add_gram_rows(design, terms, precision, out);
    return;
  }
  const Eigen::MatrixXd root = likelihood_.multiply_correction_root(design, terms);
  const Vector constraints = design.multiply_transpose(terms, constraint_);
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(size, count);
  Eigen::MatrixXd correction = gram;
  design.add_gram_rows(terms, diagonal_, precision, get_column_pointers(gram));
  add_cross_product(root, precision, get_column_pointers(correction));
  const Index first = size - count;
  for (Index i = 0; i < count && precision != Precision::kFloat64; ++i) {
    const double entry = gram(i, i) - correction(i, i) + constraints[i] * constraints[i];
    if (entry >= kMinRemainingFraction * gram(i, i)) continue;
    add_gram_rows(design, terms, Precision::kFloat64, out);
    return;
  }
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j <= first + i; ++j)
      out[i][j] += gram(j, i) - correction(j, i) + constraints[first + i] * constraints[j];
  }
}

}  // namespace riata
