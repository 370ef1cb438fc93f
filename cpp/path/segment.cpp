#include "path/segment.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace riata {
namespace {

/// A slack is constant if its derivative in λ is below this times its threshold.
constexpr double kRateTolerance = 1e-9;

/// A slack within this of 0 counts as 0.
double compute_slack_tolerance(double kkt_tolerance, double threshold, double roundoff) {
  return 10 * kkt_tolerance * threshold + 8 * roundoff;
}

/// A coefficient times this is its slack: the change in its gradient if it were set to 0.
double get_slack_scale(const ActiveSet& active, Index position) {
  return std::copysign(active.hessian().diagonal()[position], active.l1_subgradient()[position]);
}

}  // namespace

bool Segment::is_at_zero(const ActiveSet& active, Index position, double kkt_tolerance,
                         double roundoff) {
  const double threshold = std::abs(active.l1_subgradient()[position]);
  return active.values()[position] * get_slack_scale(active, position) <=
         compute_slack_tolerance(kkt_tolerance, threshold, roundoff);
}

Segment::Segment(ActiveSetSolver& solver, double lambda, const Indices& strong_set,
                 double tolerance)
    : solver_(solver),
      lambda_(lambda),
      end_lambda_(lambda),
      tolerance_(tolerance),
      strong_set_(strong_set) {
  const ActiveSet& active = solver.active();
  const Index removable_count = active.size() - active.permanent_count();
  const Vector entry_thresholds = solver.penalty().entry_thresholds()(strong_set);
  slack_scales_.resize(removable_count);
  for (Index i = 0; i < removable_count; ++i)
    slack_scales_[i] = get_slack_scale(active, active.permanent_count() + i);
  thresholds_.resize(removable_count + 2 * entry_thresholds.size());
  thresholds_ << active.l1_subgradient().tail(removable_count).cwiseAbs(), entry_thresholds,
      entry_thresholds;

  const Loss& loss = solver.loss();
  slopes_ = compute_path_slopes(active);
  start_ = {0, active.values(),
            compute_constraint_slacks(active.values(), lambda,
                                      loss.compute_negative_gradient(strong_set))};
  // The slacks are linear in (b, λ, g), so the same function maps their derivatives.
  slack_rates_ = compute_constraint_slacks(
      -slopes_, -1, loss.multiply_hessian(strong_set, active.terms(), slopes_));
  is_weakly_active_ =
      (start_.slacks.array() <= compute_slack_tolerances(lambda).array()).cast<double>();
  is_weakly_active_.head(removable_count).setZero();
}

Vector Segment::compute_constraint_slacks(const Vector& values, double lambda,
                                          const Vector& negative_gradient) const {
  const Vector bounds = lambda * thresholds_.tail(negative_gradient.size());
  Vector slacks(thresholds_.size());
  slacks << values.tail(slack_scales_.size()).cwiseProduct(slack_scales_),
      bounds - negative_gradient, bounds + negative_gradient;
  return slacks;
}

Vector Segment::compute_slack_tolerances(double lambda) const {
  const double roundoff = solver_.newton().estimate_roundoff_error();
  return thresholds_.unaryExpr([&](double threshold) {
    return compute_slack_tolerance(tolerance_ * lambda, threshold, roundoff);
  });
}

std::optional<Index> Segment::find_leaving_index() const {
  const Index permanent_count = slopes_.size() - slack_scales_.size();
  for (Index i = 0; i < slack_scales_.size(); ++i) {
    if (start_.slacks[i] <= 0 && slack_rates_[i] <= kRateTolerance * thresholds_[i])
      return permanent_count + i;
  }
  return std::nullopt;
}

Indices Segment::find_entering_columns() const {
  Indices columns;
  for (Index position = 0; position < std::ssize(strong_set_); ++position) {
    const Index upper = slack_scales_.size() + position;
    for (const Index i : {upper, upper + std::ssize(strong_set_)}) {
      if (is_weakly_active_[i] > 0 && slack_rates_[i] < -kRateTolerance * thresholds_[i])
        columns.push_back(strong_set_[position]);
    }
  }
  return columns;
}

Segment::Trial Segment::relax_constraints(Trial trial) const {
  trial.slacks += (lambda_ - trial.decrement) * relaxation_rates_ + relaxation_floors_;
  return trial;
}

Segment::Trial Segment::solve_at_decrement(const Prediction& prediction, double tolerance) {
  end_lambda_ = lambda_ - prediction.decrement;
  solver_.active().set_coefficients(prediction.values);
  solver_.newton().minimize(end_lambda_, tolerance, AtZero::kCross);
  const Vector& values = solver_.active().values();
  const Vector negative_gradient = solver_.loss().compute_negative_gradient(strong_set_);
  return relax_constraints({prediction.decrement, values,
                            compute_constraint_slacks(values, end_lambda_, negative_gradient)});
}

// The tangent misses the knot by O(δ²), so that trial is solved only accurately enough to predict
// the next one.
std::optional<double> Segment::get_loose_tolerance(double decrement) const {
  const double tolerance = 1e-5 * std::pow(decrement / lambda_, 2);
  const bool is_exact = solver_.newton().is_quadratic() || decrement >= max_decrement_;
  if (is_exact || tolerance <= 100 * tolerance_) return std::nullopt;
  return tolerance;
}

std::optional<Segment::End> Segment::classify_trial(const Trial& trial,
                                                    const Vector& tolerances) const {
  const auto is_zero = trial.slacks.array() <= tolerances.array();
  if ((is_zero && is_weakly_active_.array() > 0).any()) return End::kDegenerate;
  if ((is_zero && trial.slacks.array() < start_.slacks.array()).any()) return End::kKnot;
  if (trial.decrement == max_decrement_) return End::kLimit;
  return std::nullopt;
}

double Segment::find_first_root(const Trial& origin, const Vector& rates,
                                const Vector& min_rates) const {
  double root = max_decrement_;
  for (Index i = 0; i < rates.size(); ++i) {
    if (rates[i] < -min_rates[i])
      root = std::min(root, origin.decrement - origin.slacks[i] / rates[i]);
  }
  return root;
}

Segment::Prediction Segment::predict_from_tangent(const Trial& start) const {
  const double decrement =
      find_first_root(start, slack_rates_ - relaxation_rates_, kRateTolerance * thresholds_);
  return {decrement, start.values - decrement * slopes_};
}

Segment::Prediction Segment::predict_from_secant(const Trial& previous, const Trial& trial,
                                                 const Vector& tolerances, bool is_first,
                                                 Bracket bracket) const {
  constexpr double kMaxParabolaFraction = 0.7;
  const double span = trial.decrement - previous.decrement;
  Vector slack_rates = (trial.slacks - previous.slacks) / span;
  Vector value_rates = (trial.values - previous.values) / span;
  // The tangent and the first trial define a parabola, whose derivative is more accurate.
  if (is_first && span < kMaxParabolaFraction * lambda_) {
    slack_rates = 2 * slack_rates - (slack_rates_ - relaxation_rates_);
    value_rates = 2 * value_rates + slopes_;
  }
  double decrement = find_first_root(trial, slack_rates, tolerances / std::abs(4 * span));
  if (!(decrement > bracket.feasible && decrement < bracket.infeasible))
    decrement = (bracket.feasible + std::min(bracket.infeasible, max_decrement_)) / 2;
  return {decrement, trial.values + (decrement - trial.decrement) * value_rates};
}

Segment::End Segment::advance(double min_lambda) {
  constexpr int kMaxTrials = 100;
  // The KKT violation, relative to λ, that a weakly active term may reach.
  constexpr double kWeakViolationTolerance = kKktTolerance / 5;
  max_decrement_ = lambda_ - min_lambda;
  relaxation_rates_ = kWeakViolationTolerance * is_weakly_active_.cwiseProduct(thresholds_);
  relaxation_floors_ = 16 * solver_.newton().estimate_roundoff_error() * is_weakly_active_;

  Trial previous = relax_constraints(start_);
  Prediction prediction = predict_from_tangent(previous);
  if (!(prediction.decrement > 0)) return End::kDegenerate;
  Bracket bracket;
  for (int trial_index = 0; trial_index < kMaxTrials; ++trial_index) {
    const std::optional<double> loose_tolerance =
        trial_index == 0 ? get_loose_tolerance(prediction.decrement) : std::nullopt;
    Trial trial = solve_at_decrement(prediction, loose_tolerance.value_or(tolerance_));
    const Vector tolerances = compute_slack_tolerances(end_lambda_);
    if (!loose_tolerance) {
      const bool is_feasible = (trial.slacks.array() >= -tolerances.array()).all();
      if (const auto end = is_feasible ? classify_trial(trial, tolerances) : std::nullopt) {
        if (trial.decrement == max_decrement_) end_lambda_ = min_lambda;
        return *end;
      }
      (is_feasible ? bracket.feasible : bracket.infeasible) = trial.decrement;
    }
    if (bracket.infeasible - bracket.feasible <= 4 * kEpsilon * bracket.feasible) break;
    prediction = predict_from_secant(previous, trial, tolerances, trial_index == 0, bracket);
    previous = std::move(trial);
  }
  solve_at_decrement({bracket.feasible, start_.values}, tolerance_);
  return End::kDegenerate;
}

}  // namespace riata
