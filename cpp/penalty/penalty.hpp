#pragma once

#include <memory>

#include "core/types.hpp"
#include "data/coefficient_layout.hpp"
#include "penalty/limits.hpp"
#include "penalty/penalty_groups.hpp"
#include "penalty/scaling.hpp"

namespace riata {

class SeparablePenalty;

struct PenaltyTraits {
  /// Whether this is Σ w_j |b_j|, the Laplace prior on which CML and FBC are defined.
  bool is_lasso;
  /// Whether its Hessian is 0. With a quadratic loss the path is then piecewise linear.
  bool is_piecewise_linear;
  /// Whether its Hessian is positive definite, so that more terms than rows can be active.
  bool is_strictly_convex;
  /// The weight of its non-smooth part, from 0 to 1. With 0, no coefficient is set to 0.
  double l1_fraction;
  /// Whether some group has several coefficients.
  bool has_groups = false;
  bool has_limits = false;
};

/// The convex function P(b) in the objective L(Zb) + λ P(b). It is infinite outside any limits.
class Penalty {
 public:
  Penalty(const Penalty&) = delete;
  Penalty& operator=(const Penalty&) = delete;
  virtual ~Penalty() = default;

  [[nodiscard]] const PenaltyTraits& traits() const { return traits_; }
  [[nodiscard]] const CoefficientLayout& layout() const { return layout_; }
  [[nodiscard]] const PenaltyScaling& scaling() const { return scaling_; }

  /// The unpenalized coefficients, each as a group, and then the groups of the candidates.
  [[nodiscard]] virtual PenaltyGroups make_groups() const = 0;
  /// This penalty, if it has neither groups nor limits; otherwise null.
  [[nodiscard]] virtual const SeparablePenalty* as_separable() const { return nullptr; }

 protected:
  Penalty(PenaltyTraits traits, const CoefficientLayout& layout, const PenaltyScaling& scaling)
      : traits_(traits), layout_(layout), scaling_(scaling) {}

 private:
  PenaltyTraits traits_;
  const CoefficientLayout& layout_;
  const PenaltyScaling& scaling_;
};

/// A penalty keeps references to `layout` and `scaling`.
struct PenaltyArguments {
  const CoefficientLayout& layout;
  const PenaltyScaling& scaling;
  double l1_ratio;
  /// The unit of the coefficients: Family::compute_predictor_scale.
  double predictor_scale;
  /// Columns with equal labels form a group. If it is empty, each column is a group.
  const Indices& group_labels;
  /// Of the standardized coefficients.
  const CoefficientLimits& limits;
};

std::unique_ptr<Penalty> make_elastic_net(const PenaltyArguments& arguments);
/// Null if the groups and limits of `arguments` leave `elastic_net` as it is.
std::unique_ptr<Penalty> make_group_lasso(const PenaltyArguments& arguments,
                                          const Penalty& elastic_net);

/// Validates `arguments` and constructs the penalty that they describe.
std::unique_ptr<Penalty> make_penalty(const PenaltyArguments& arguments);

}  // namespace riata
