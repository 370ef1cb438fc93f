#include "family/predictor_hessian.hpp"

#include "numeric/kernels.hpp"

namespace riata {

Vector PredictorHessian::compute_gram_diagonal(const Matrix& design, const Indices& terms) const {
  Vector diagonal(std::ssize(terms));
  for (Index i = 0; i < diagonal.size(); ++i) {
    const Vector column = design.copy_column(terms[i]);
    diagonal[i] = dot(column, multiply(column));
  }
  return diagonal;
}

void PredictorHessian::add_gram_rows(const Matrix& design, const Indices& terms,
                                     Precision /*precision*/, std::span<double* const> out) const {
  Indices leading_terms(terms.begin(), terms.end() - std::ssize(out));
  for (double* row : out) {
    leading_terms.push_back(terms[leading_terms.size()]);
    const Vector products = design.multiply_transpose(
        leading_terms, multiply(design.copy_column(leading_terms.back())));
    for (Index j = 0; j < products.size(); ++j) row[j] += products[j];
  }
}

Cholesky PredictorHessian::factorize_gram(const Matrix& design, const Indices& terms) const {
  Cholesky factor(std::ssize(terms));
  const auto fill = [&](std::span<double* const> out) {
    add_gram_rows(design, terms, Precision::kFloat64, out);
  };
  factor.append(std::ssize(terms), fill, IfDependent::kKeep);
  return factor;
}

}  // namespace riata
