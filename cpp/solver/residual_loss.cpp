// Any loss, from the residuals r = −∂L/∂η: g = Z'r.
#include <algorithm>
#include <cmath>

#include "family/separable_family.hpp"
#include "numeric/kernels.hpp"
#include "solver/loss.hpp"

namespace riata {
namespace {

class ResidualLoss final : public Loss {
 public:
  ResidualLoss(const Matrix& design, const Family& family)
      : design_(design),
        family_(family),
        eta_(Vector::Zero(design.row_count())),
        previous_eta_(eta_),
        residuals_(eta_),
        screened_residuals_(eta_),
        bounds_(Vector::Zero(design.norms().size())) {}

  [[nodiscard]] bool is_quadratic() const override { return family_.traits().has_quadratic_loss; }

  Vector set_coefficients(const Indices& terms, const Vector& values) override {
    eta_.swap(previous_eta_);
    if (const SeparableFamily* separable = family_.as_separable()) {
      const auto update_residuals = [&](Index begin, Index end) {
        separable->compute_negative_gradient_rows(eta_, begin, end, residuals_);
      };
      return design_.multiply_fused(terms, values, eta_, update_residuals, residuals_);
    }
    eta_ = design_.multiply(terms, values);
    residuals_ = family_.compute_negative_gradient(eta_);
    return compute_negative_gradient(terms);
  }

  [[nodiscard]] double compute_max_predictor_change() const override {
    return is_quadratic() ? 0 : (eta_ - previous_eta_).cwiseAbs().maxCoeff();
  }

  [[nodiscard]] double compute_mean_deviance() const override {
    return family_.compute_mean_deviance(eta_);
  }

  [[nodiscard]] Vector compute_predictor() const override { return eta_; }

  [[nodiscard]] Vector compute_negative_gradient(const Indices& terms) const override {
    return design_.multiply_transpose(terms, residuals_);
  }

  // Screens in order of increasing cost: (1) the cached upper bound `bounds_[j]`, O(1); (2) the
  // matrix's own bound, such as an int16 product plus its quantization error; (3) the exact
  // product.
  KktViolations find_kkt_violations(double lambda, const Vector& thresholds) override {
    update_screening_bounds();
    const auto may_violate = [&](Index j) { return bounds_[j] > lambda * thresholds[j]; };

    Indices terms = find_indices_above(bounds_, lambda, thresholds);
    if (lambda > 0) {
      if (const auto bounds = design_.bound_multiply_transpose(terms, residuals_)) {
        bounds_(terms) = *bounds;
        std::erase_if(terms, std::not_fn(may_violate));
      }
    }
    const Vector negative_gradient = compute_negative_gradient(terms);
    bounds_(terms) = negative_gradient.cwiseAbs();

    Indices positions;
    for (Index i = 0; i < negative_gradient.size(); ++i) {
      if (may_violate(terms[i])) positions.push_back(i);
    }
    return {gather(terms, positions), negative_gradient(positions)};
  }

  void update_hessian() override { hessian_ = family_.compute_hessian(eta_); }

  [[nodiscard]] const PredictorHessian& predictor_hessian() const override { return *hessian_; }

  [[nodiscard]] Vector compute_hessian_diagonal(const Indices& terms) const override {
    return hessian_->compute_gram_diagonal(design_, terms);
  }

  void add_hessian(const Indices& terms, Precision precision,
                   std::span<double* const> out) const override {
    hessian_->add_gram_rows(design_, terms, precision, out);
  }

  [[nodiscard]] Vector multiply_hessian(const Indices& row_terms, const Indices& terms,
                                        const Vector& direction) const override {
    return design_.multiply_transpose(row_terms,
                                      hessian_->multiply(design_.multiply(terms, direction)));
  }

  [[nodiscard]] HessianWork estimate_hessian_work(const Indices& terms) const override {
    const double values = design_.sum_stored_values(terms);
    const double size = to_double(std::ssize(terms));
    const double row_count = to_double(design_.row_count());
    // The tiled kernel of a Gram matrix is about three times as fast as a matrix-vector product.
    return {2 * values + 4 * row_count, values * (values / row_count / 6 + 2) + size * size};
  }

 private:
  // With r = c · r_old + e, Cauchy–Schwarz gives |z_j'r| ≤ |c| · bounds_[j] + ‖z_j‖ ‖e‖. Along a
  // path the residuals mostly shrink, so the least-squares c makes ‖e‖ less than ‖r − r_old‖.
  void update_screening_bounds() {
    if (residuals_ == screened_residuals_) return;
    const double squared_norm = dot(screened_residuals_, screened_residuals_);
    const double multiplier =
        squared_norm > 0 ? dot(residuals_, screened_residuals_) / squared_norm : 0;
    const double remainder_norm = (residuals_ - multiplier * screened_residuals_).norm();
    bounds_ = std::abs(multiplier) * bounds_ + remainder_norm * design_.norms();
    screened_residuals_ = residuals_;
  }

  const Matrix& design_;
  const Family& family_;
  Vector eta_;
  Vector previous_eta_;
  Vector residuals_;
  std::unique_ptr<PredictorHessian> hessian_;
  Vector screened_residuals_;
  /// Upper bounds on |z_j' screened_residuals_|.
  Vector bounds_;
};

}  // namespace

std::unique_ptr<Loss> make_residual_loss(const Matrix& design, const Family& family) {
  return std::make_unique<ResidualLoss>(design, family);
}

}  // namespace riata
