#include "family/separable_family.hpp"

#include "numeric/kernels.hpp"

namespace riata {

double SeparableFamily::compute_mean_deviance(const Vector& eta) const {
  return dot(weights_, compute_row_deviances(eta));
}

Vector SeparableFamily::compute_negative_gradient(const Vector& eta) const {
  Vector out(eta.size());
  compute_negative_gradient_rows(eta, 0, eta.size(), out);
  return out;
}

std::unique_ptr<PredictorHessian> SeparableFamily::compute_hessian(const Vector& eta) const {
  return std::make_unique<DiagonalHessian>(compute_hessian_weights(eta));
}

std::unique_ptr<PredictorHessian> SeparableFamily::compute_expected_hessian(
    const Vector& eta) const {
  return std::make_unique<DiagonalHessian>(compute_fisher_weights(eta));
}

Vector SeparableFamily::compute_held_out_deviances(const HeldOutPredictions& predictions) const {
  Vector eta = Vector::Zero(weights_.size());
  eta(predictions.rows) = predictions.eta;
  return compute_row_deviances(eta)(predictions.rows);
}

std::optional<double> SeparableFamily::score_held_out(std::string_view /*measure*/,
                                                      const HeldOutPredictions& predictions) const {
  return dot(compute_held_out_deviances(predictions), predictions.weights) /
         predictions.weights.sum();
}

}  // namespace riata
