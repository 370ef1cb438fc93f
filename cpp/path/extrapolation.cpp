#include "path/extrapolation.hpp"

#include <cmath>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr std::size_t kNodeCount = 3;

}  // namespace

void Extrapolation::record(double lambda) {
  if (solver_.newton().is_quadratic()) return;
  const Indices& terms = solver_.active().terms();
  if (terms != terms_ || (!history_.empty() && lambda == history_.back().lambda)) history_.clear();
  terms_ = terms;
  if (history_.size() == kNodeCount) history_.erase(history_.begin());
  // Extrapolation amplifies errors, so it uses the refined coefficients.
  history_.push_back({lambda, solver_.newton().compute_refined_coefficients(lambda)});
}

void Extrapolation::warm_start(double lambda) {
  // On a uniform grid the largest Lagrange weight is 3.
  constexpr double kMaxWeight = 4;
  ActiveSet& active = solver_.active();
  if (history_.size() < kNodeCount || active.terms() != terms_) return;
  Vector prediction = Vector::Zero(active.size());
  for (const Solution& node : history_) {
    double weight = 1;
    for (const Solution& other : history_) {
      if (&other != &node) weight *= (lambda - other.lambda) / (node.lambda - other.lambda);
    }
    if (std::abs(weight) > kMaxWeight) return;
    axpy(node.values, weight, prediction);
  }
  for (Index i = 0; i < prediction.size(); ++i) {
    if (prediction[i] * active.l1_subgradient()[i] < 0) return;
  }
  active.set_coefficients(prediction);
}

}  // namespace riata
