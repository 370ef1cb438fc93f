#pragma once

#include <span>
#include <utility>

#include "core/types.hpp"
#include "data/matrix.hpp"

namespace riata {

/// H, the exact second derivative of a loss in the linear predictor η, as a symmetric operator.
/// The Hessian in the coefficients is Z'HZ. An implementation must define only `multiply`.
class PredictorHessian {
 public:
  PredictorHessian() = default;
  PredictorHessian(const PredictorHessian&) = delete;
  PredictorHessian& operator=(const PredictorHessian&) = delete;
  virtual ~PredictorHessian() = default;

  /// Hv
  [[nodiscard]] virtual Vector multiply(const Vector& v) const = 0;
  /// The diagonal of H if H is diagonal; otherwise null.
  [[nodiscard]] virtual const Vector* diagonal_weights() const { return nullptr; }

  /// The diagonal of Z'HZ for `terms`.
  [[nodiscard]] virtual Vector compute_gram_diagonal(const Matrix& design,
                                                     const Indices& terms) const;
  /// Adds the last out.size() rows of the lower triangle of Z'HZ for `terms` to `out`.
  virtual void add_gram_rows(const Matrix& design, const Indices& terms, Precision precision,
                             std::span<double* const> out) const;
  /// The Cholesky factor of Z'HZ for `terms`. Dependent columns are kept.
  [[nodiscard]] Cholesky factorize_gram(const Matrix& design, const Indices& terms) const;
};

class DiagonalHessian final : public PredictorHessian {
 public:
  explicit DiagonalHessian(Vector weights) : weights_(std::move(weights)) {}

  [[nodiscard]] Vector multiply(const Vector& v) const override { return v.cwiseProduct(weights_); }
  [[nodiscard]] const Vector* diagonal_weights() const override { return &weights_; }
  [[nodiscard]] Vector compute_gram_diagonal(const Matrix& design,
                                             const Indices& terms) const override {
    return design.compute_gram_diagonal(terms, weights_);
  }
  void add_gram_rows(const Matrix& design, const Indices& terms, Precision precision,
                     std::span<double* const> out) const override {
    design.add_gram_rows(terms, weights_, precision, out);
  }

 private:
  Vector weights_;
};

}  // namespace riata
