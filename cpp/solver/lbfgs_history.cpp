#include "solver/lbfgs_history.hpp"

#include <array>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr Index kMaxPairCount = 8;

}  // namespace

void LbfgsHistory::add_secant_pair(Vector step, Vector gradient_change) {
  if (std::ssize(vectors_) == 2 * kMaxPairCount)
    vectors_.erase(vectors_.begin(), vectors_.begin() + 2);
  vectors_.push_back(std::move(step));
  vectors_.push_back(std::move(gradient_change));
}

Vector LbfgsHistory::multiply_inverse_hessian(Vector gradient) const {
  const Index pair_count = std::ssize(vectors_) / 2;
  std::array<double, kMaxPairCount> inverse_curvatures{};
  std::array<double, kMaxPairCount> alphas{};
  double scale = 0;
  for (Index i = pair_count - 1; i >= 0; --i) {
    const Vector& step = vectors_[2 * i];
    const Vector& gradient_change = vectors_[2 * i + 1];
    const double curvature = dot(step, gradient_change);
    if (!(curvature > 0)) continue;
    inverse_curvatures[i] = 1 / curvature;
    if (scale == 0) scale = curvature / dot(gradient_change, gradient_change);
    alphas[i] = dot(step, gradient) / curvature;
    axpy(gradient_change, -alphas[i], gradient);
  }
  if (scale > 0) gradient *= scale;
  for (Index i = 0; i < pair_count; ++i) {
    const double beta = dot(vectors_[2 * i + 1], gradient) * inverse_curvatures[i];
    axpy(vectors_[2 * i], alphas[i] - beta, gradient);
  }
  return gradient;
}

void LbfgsHistory::pad(Index size) {
  for (Vector& vector : vectors_) resize(vector, size);
}

}  // namespace riata
