// Cox's partial likelihood at one linear predictor η. With the risks r_i = w_i exp(η_i), an event
// time has the risk set's sum S, the tied events' sum S_D, their weight W and their number d:
//
//     L = Σ_t W · mean_l log(S − f_l S_D) − Σ_events w_i η_i,      f_l = l / d,  l = 0 … d − 1
//
// This is Efron's approximation; Breslow's has f_l = 0. The gradient is μ − w·status, where μ_i is
// r_i times the cumulative hazard over the row's time at risk. The Hessian is diag(μ) − Σ W · mean
// p p', where p has the probabilities of one term's risk set.
//
// If η has a wide range, each node's risks are divided by its largest, so no sum overflows.
#pragma once

#include <vector>

#include "family/cox/risk_sets.hpp"

namespace riata {

class PartialLikelihood {
 public:
  /// `sets` must outlive this object. `predictor` includes the offset.
  PartialLikelihood(const RiskSets& sets, const Vector& weights, const Vector& predictor);

  /// L, without the events' own Σ w_i η_i, and less its value in the saturated model.
  [[nodiscard]] double compute_log_denominator() const;
  /// μ
  [[nodiscard]] Vector compute_expected_events() const;
  /// (diag(μ) − Hessian) · v
  [[nodiscard]] Vector multiply_correction(const Vector& v) const;
  /// MZ for `terms`, where M'M = diag(μ) − Hessian. M has one or two rows for each event time.
  [[nodiscard]] Eigen::MatrixXd multiply_correction_root(const Matrix& design,
                                                         const Indices& terms) const;
  /// For each event time, the risk-weighted mean of `v` in its risk set.
  [[nodiscard]] Vector compute_risk_set_means(const Vector& v) const;

 private:
  /// The means over l of powers of f_l and g_l = S / (S − f_l S_D).
  struct TieMoments {
    double g = 1;
    double fg = 0;
    double gg = 1;
    double fgg = 0;
    double ffgg = 0;
  };

  void scale_risks_by_node(const Vector& weights, const Vector& predictor);
  /// For each node, Σ r_i · get_value(i) over its risk set.
  template <class Value, class Getter>
  void sum_risk_sets(Getter get_value, std::vector<Value>& sums) const;
  /// The transpose of sum_risk_sets.
  [[nodiscard]] Vector distribute(std::vector<double> coefficients) const;
  /// Calls action(t, time, moments, 1 / S) for each event time.
  template <class Action>
  void for_each_time(Action action) const;

  const RiskSets& sets_;
  Index row_count_;
  /// By entry: r_i / exp(the shift of its node).
  Vector risks_;
  /// By node. `decays_` converts the parent's sum to the node's shift.
  std::vector<double> shifts_;
  std::vector<double> decays_;
  std::vector<double> totals_;
  /// 1 / S for each event time.
  Vector inverse_totals_;
  /// For each event time that has a tied node, in order.
  std::vector<TieMoments> tie_moments_;
};

}  // namespace riata
