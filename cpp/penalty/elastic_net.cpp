// The elastic net, P(b) = Σ f_j (α |s_j b_j| + (1 − α) (s_j b_j)² / (2σ)).
//
// α is the L1 ratio, f_j the penalty factor, s_j the coefficient's scale, and σ the predictor's
// scale, which gives both parts the same units. α = 1 is the lasso, and α = 0 ridge regression.
#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "numeric/kernels.hpp"
#include "penalty/separable_penalty.hpp"

namespace riata {
namespace {

class ElasticNet final : public SeparablePenalty {
 public:
  explicit ElasticNet(const PenaltyArguments& arguments)
      : SeparablePenalty({.is_lasso = arguments.l1_ratio == 1,
                          .is_piecewise_linear = arguments.l1_ratio == 1,
                          .is_strictly_convex = arguments.l1_ratio < 1,
                          .l1_fraction = arguments.l1_ratio},
                         arguments.layout, arguments.scaling),
        l1_weights_(scaling().penalty_factors),
        l2_weights_(Vector::Zero(layout().coefficient_count())) {
    for (const Index j : layout().candidates) {
      const double factor = scaling().penalty_factors[j];
      l1_weights_[j] = arguments.l1_ratio * factor;
      l2_weights_[j] = (1 - arguments.l1_ratio) * factor * scaling().coefficient_scales[j] /
                       arguments.predictor_scale;
    }
  }

  [[nodiscard]] PenaltyGroups make_groups() const override {
    PenaltyGroups groups{.terms = layout().unpenalized};
    append(groups.terms, layout().candidates);
    groups.starts = make_index_range(groups.size() + 1);
    groups.l1_weights = gather(l1_weights_, groups.terms);
    groups.l2_weights = gather(l2_weights_, groups.terms);
    groups.upper.setConstant(groups.size(), kInfinity);
    groups.lower = -groups.upper;
    return groups;
  }

  [[nodiscard]] const Vector& entry_thresholds() const override { return l1_weights_; }

  [[nodiscard]] double compute_violation(Index term, double negative_gradient,
                                         double lambda) const override {
    return std::abs(negative_gradient) - lambda * l1_weights_[term];
  }

  [[nodiscard]] double compute_entry_subgradient(Index term,
                                                 double negative_gradient) const override {
    return std::copysign(l1_weights_[term], negative_gradient);
  }

  [[nodiscard]] double compute_value(const ActiveCoefficients& active) const override {
    return (dot(active.l1_subgradient, active.values) +
            dot(compute_gradient(active), active.values)) /
           2;
  }

  [[nodiscard]] Vector compute_gradient(const ActiveCoefficients& active) const override {
    Vector gradient = active.l1_subgradient;
    if (traits().is_piecewise_linear) return gradient;
    for (Index i = 0; i < gradient.size(); ++i)
      gradient[i] += l2_weights_[active.terms[i]] * active.values[i];
    return gradient;
  }

  void add_hessian(const Indices& terms, const Vector& /*values*/, double lambda,
                   std::span<double* const> out) const override {
    const Index first = std::ssize(terms) - std::ssize(out);
    for (Index i = first; i < std::ssize(terms); ++i)
      out[i - first][i] += lambda * l2_weights_[terms[i]];
  }

  [[nodiscard]] const Vector* hessian_diagonal() const override { return &l2_weights_; }

  [[nodiscard]] MaxStep find_max_step(const ActiveCoefficients& active,
                                      const Vector& direction) const override {
    MaxStep step;
    for (Index i = 0; i < direction.size(); ++i) {
      if (active.l1_subgradient[i] * direction[i] >= 0) continue;
      const double step_size = std::max(-active.values[i] / direction[i], 0.0);
      if (step_size <= step.step_size) step = {step_size, i};
    }
    return step;
  }

  // tr(H (H + λR)⁻¹) = k − Σ λ r_j ((H + λR)⁻¹)_jj, which costs O(k³).
  [[nodiscard]] double compute_degrees_of_freedom(const Indices& terms, const Vector& /*values*/,
                                                  double lambda,
                                                  const Cholesky& factor) const override {
    double trace = to_double(factor.size());
    for (Index i = 0; i < factor.size(); ++i) {
      if (l2_weights_[terms[i]] == 0) continue;
      const Vector column = factor.solve_lower(Vector::Unit(factor.size(), i));
      trace -= lambda * l2_weights_[terms[i]] * dot(column, column);
    }
    return trace;
  }

 private:
  /// P(b) = Σ (l1_weights_[j] |b_j| + l2_weights_[j] b_j² / 2)
  Vector l1_weights_;
  Vector l2_weights_;
};

}  // namespace

std::unique_ptr<Penalty> make_elastic_net(const PenaltyArguments& arguments) {
  const double l1_ratio = arguments.l1_ratio;
  check_option(l1_ratio >= 0 && l1_ratio <= 1, "l1Ratio", l1_ratio, "from 0 to 1");
  return std::make_unique<ElasticNet>(arguments);
}

}  // namespace riata
