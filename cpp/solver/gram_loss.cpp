// A quadratic loss from its Gram matrix G = Z'WZ: g(b) = g(0) − Gb, and
// 2L(b) = 2L(0) − b'(g(0) + g(b)). Where either difference cancels, it is recomputed from the rows.
#include "numeric/kernels.hpp"
#include "solver/loss.hpp"

namespace riata {
namespace {

class GramLoss final : public Loss {
 public:
  GramLoss(const Matrix& design, const Family& family) : design_(design), family_(family) {
    const Vector zero = Vector::Zero(design.row_count());
    hessian_ = family.compute_hessian(zero);
    gram_ = design.compute_gram(*hessian_->diagonal_weights());
    initial_negative_gradient_ = compute_gradient_from_rows(zero);
    initial_deviance_ = family.compute_mean_deviance(zero);
  }

  [[nodiscard]] bool is_quadratic() const override { return true; }

  Vector set_coefficients(const Indices& terms, const Vector& values) override {
    // Below this times ‖b‖, the roundoff error in g approaches the KKT tolerance.
    constexpr double kMinRelativeGradient = 2e7 * kEpsilon;
    terms_ = terms;
    values_ = values;
    negative_gradient_ = initial_negative_gradient_ - multiply_gram(terms, values);
    if (negative_gradient_.lpNorm<Eigen::Infinity>() < kMinRelativeGradient * values.norm())
      negative_gradient_ = compute_gradient_from_rows(compute_predictor());
    return negative_gradient_(terms);
  }

  [[nodiscard]] double compute_mean_deviance() const override {
    constexpr double kMinRelativeDeviance = 1e-4;
    const double deviance = initial_deviance_ - values_.dot(initial_negative_gradient_(terms_) +
                                                            negative_gradient_(terms_));
    const bool is_accurate =
        deviance > kMinRelativeDeviance * (initial_deviance_ + values_.squaredNorm());
    return is_accurate ? deviance : family_.compute_mean_deviance(compute_predictor());
  }

  [[nodiscard]] Vector compute_predictor() const override {
    return design_.multiply(terms_, values_);
  }

  [[nodiscard]] Vector compute_negative_gradient(const Indices& terms) const override {
    return negative_gradient_(terms);
  }

  KktViolations find_kkt_violations(double lambda, const Vector& thresholds) override {
    const Indices terms = find_indices_above(negative_gradient_.cwiseAbs(), lambda, thresholds);
    return {terms, negative_gradient_(terms)};
  }

  void update_hessian() override {}

  [[nodiscard]] const PredictorHessian& predictor_hessian() const override { return *hessian_; }

  [[nodiscard]] Vector compute_hessian_diagonal(const Indices& terms) const override {
    return Vector(gram_->diagonal())(terms);
  }

  void add_hessian(const Indices& terms, Precision /*precision*/,
                   std::span<double* const> out) const override {
    const Index first = std::ssize(terms) - std::ssize(out);
    for (Index i = first; i < std::ssize(terms); ++i) {
      for (Index j = 0; j <= i; ++j) out[i - first][j] += (*gram_)(terms[j], terms[i]);
    }
  }

  [[nodiscard]] Vector multiply_hessian(const Indices& row_terms, const Indices& terms,
                                        const Vector& direction) const override {
    return multiply_gram(terms, direction)(row_terms);
  }

  [[nodiscard]] HessianWork estimate_hessian_work(const Indices& terms) const override {
    const double size = to_double(std::ssize(terms));
    return {size * to_double(gram_->rows()), 2 * size * size};
  }

 private:
  [[nodiscard]] Vector compute_gradient_from_rows(const Vector& eta) const {
    return design_.multiply_transpose(make_index_range(gram_->cols()),
                                      family_.compute_negative_gradient(eta));
  }

  [[nodiscard]] Vector multiply_gram(const Indices& terms, const Vector& values) const {
    std::vector<const double*> columns(terms.size());
    for (Index i = 0; i < values.size(); ++i) columns[i] = gram_->col(terms[i]).data();
    Vector product = Vector::Zero(gram_->rows());
    gemv_columns(columns, values.data(), 0, product.size(), product.data());
    return product;
  }

  const Matrix& design_;
  const Family& family_;
  std::unique_ptr<PredictorHessian> hessian_;
  Matrix::Gram gram_;
  Vector initial_negative_gradient_;
  double initial_deviance_;
  Indices terms_;
  Vector values_;
  Vector negative_gradient_;
};

}  // namespace

std::unique_ptr<Loss> make_gram_loss(const Matrix& design, const Family& family) {
  return std::make_unique<GramLoss>(design, family);
}

}  // namespace riata
