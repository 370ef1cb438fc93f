#include "family/cox/partial_likelihood.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include "numeric/elementary.hpp"

namespace riata {
namespace {

/// Calls action(f_l, 1 / d) for d tied events. Only frequencies make d large without rows, and the
/// sum is then a midpoint rule with one node for each row of the data, or at least 4096.
template <class Action>
void for_each_tie_fraction(double count, Index row_count, Action action) {
  constexpr Index kMinNodeLimit = 4096;
  const double node_count = std::min(count, to_double(std::max(row_count, kMinNodeLimit)));
  const double step = 1 / node_count;
  const double first = (step - 1 / count) / 2;
  for (Index l = 0; l < static_cast<Index>(node_count); ++l)
    action(first + to_double(l) * step, step);
}

}  // namespace

template <class Value, class Getter>
void PartialLikelihood::sum_risk_sets(Getter get_value, std::vector<Value>& sums) const {
  if constexpr (std::is_same_v<Value, double>) {
    sums.assign(sets_.node_count(), 0);
  } else {
    sums.assign(sets_.node_count(), Value::Zero());
  }
  const double* risk = risks_.data();
  for (const auto [row, node] : sets_.entries) sums[node] += *risk++ * get_value(row);
  // In a chain the parent is the previous node, whose sum is still in a register.
  Value previous = sums[0];
  for (Index node = 1; node < sets_.node_count(); ++node) {
    const Index parent = sets_.parents[node];
    if (parent != node - 1) previous = sums[parent];
    if (decays_[node] != 1) previous *= decays_[node];
    previous += sums[node];
    sums[node] = previous;
  }
}

Vector PartialLikelihood::distribute(std::vector<double> coefficients) const {
  double carry = 0;
  for (Index node = sets_.node_count() - 1; node > 0; --node) {
    carry += coefficients[node];
    coefficients[node] = carry;
    if (decays_[node] != 1) carry *= decays_[node];
    if (const Index parent = sets_.parents[node]; parent != node - 1)
      coefficients[parent] += std::exchange(carry, 0);
  }
  Vector result = Vector::Zero(row_count_);
  const double* risk = risks_.data();
  for (const auto [row, node] : sets_.entries) result[row] += *risk++ * coefficients[node];
  return result;
}

template <class Action>
void PartialLikelihood::for_each_time(Action action) const {
  const TieMoments* tie = tie_moments_.data();
  for (Index t = 0; const RiskSets::EventTime& time : sets_.times) {
    if (time.tied_node == RiskSets::kNoNode) {
      action(t, time, TieMoments{}, inverse_totals_[t]);
    } else {
      action(t, time, *tie++, inverse_totals_[t]);
    }
    ++t;
  }
}

PartialLikelihood::PartialLikelihood(const RiskSets& sets, const Vector& weights,
                                     const Vector& predictor)
    : sets_(sets),
      row_count_(weights.size()),
      risks_(std::ssize(sets.entries)),
      decays_(sets.links),
      inverse_totals_(std::ssize(sets.times)) {
  constexpr double kMaxUnscaledPredictor = 100;
  if (std::ranges::all_of(predictor,
                          [](double value) { return std::abs(value) <= kMaxUnscaledPredictor; })) {
    Vector row_risks = predictor;
    exp_in_place(row_risks.data(), row_risks.size());
    row_risks.array() *= weights.array();
    for (Index e = 0; const RiskSets::Entry& entry : sets.entries)
      risks_[e++] = row_risks[entry.row];
  } else {
    scale_risks_by_node(weights, predictor);
  }
  sum_risk_sets([](Index /*row*/) { return 1.0; }, totals_);
  for (Index t = 0; const RiskSets::EventTime& time : sets.times) {
    inverse_totals_[t++] = 1 / totals_[time.node];
    if (time.tied_node == RiskSets::kNoNode) continue;
    const double tied_fraction = totals_[time.tied_node] / totals_[time.node];
    TieMoments sums{0, 0, 0, 0, 0};
    for_each_tie_fraction(time.count, row_count_, [&](double f, double step) {
      const double g = 1 / (1 - f * tied_fraction);
      const double term = step * g;
      sums = {sums.g + term, sums.fg + f * term, sums.gg + g * term, sums.fgg + f * g * term,
              sums.ffgg + f * f * g * term};
    });
    tie_moments_.push_back(sums);
  }
}

void PartialLikelihood::scale_risks_by_node(const Vector& weights, const Vector& predictor) {
  shifts_.assign(sets_.node_count(), std::numeric_limits<double>::lowest());
  for (const auto [row, node] : sets_.entries)
    shifts_[node] = std::max(shifts_[node], predictor[row]);
  for (Index node = 1; node < sets_.node_count(); ++node) {
    const double parent_shift = shifts_[sets_.parents[node]];
    shifts_[node] = std::max(shifts_[node], parent_shift);
    decays_[node] *= std::exp(parent_shift - shifts_[node]);
  }
  for (Index e = 0; const auto [row, node] : sets_.entries)
    risks_[e++] = weights[row] * std::exp(predictor[row] - shifts_[node]);
}

// In the saturated model the tied events are the whole risk set, so S = S_D = W.
double PartialLikelihood::compute_log_denominator() const {
  double total = 0;
  for (const RiskSets::EventTime& time : sets_.times) {
    double term = std::log(totals_[time.node] / time.weight);
    if (!shifts_.empty()) term += shifts_[time.node];
    if (time.tied_node != RiskSets::kNoNode) {
      // Each ratio is at least 1, and one logarithm serves as many as fit in a product.
      constexpr double kMaxProduct = 1e200;
      const double tied_fraction = totals_[time.tied_node] / totals_[time.node];
      double product = 1;
      double last_step = 0;
      for_each_tie_fraction(time.count, row_count_, [&](double f, double step) {
        product *= (1 - f * tied_fraction) / (1 - f);
        if (product > kMaxProduct) term += step * std::log(std::exchange(product, 1));
        last_step = step;
      });
      term += last_step * std::log(product);
    }
    total += time.weight * term;
  }
  return total;
}

Vector PartialLikelihood::compute_expected_events() const {
  std::vector<double> hazards(sets_.node_count());
  for_each_time([&](Index /*t*/, const auto& time, const TieMoments& tie, double inverse_total) {
    hazards[time.node] = time.weight * inverse_total * tie.g;
    hazards[time.tied_node] = -time.weight * inverse_total * tie.fg;
  });
  return distribute(std::move(hazards));
}

Vector PartialLikelihood::multiply_correction(const Vector& v) const {
  std::vector<double> sums;
  sum_risk_sets([&](Index row) { return v[row]; }, sums);
  std::vector<double> coefficients(sets_.node_count());
  for_each_time([&](Index /*t*/, const auto& time, const TieMoments& tie, double inverse_total) {
    const double mean = sums[time.node] * inverse_total;
    const double tied_mean = sums[time.tied_node] * inverse_total;
    const double hazard = time.weight * inverse_total;
    coefficients[time.node] = hazard * (tie.gg * mean - tie.fgg * tied_mean);
    coefficients[time.tied_node] = hazard * (tie.ffgg * tied_mean - tie.fgg * mean);
  });
  return distribute(std::move(coefficients));
}

Vector PartialLikelihood::compute_risk_set_means(const Vector& v) const {
  std::vector<double> sums;
  sum_risk_sets([&](Index row) { return v[row]; }, sums);
  Vector means(inverse_totals_.size());
  for_each_time([&](Index t, const auto& time, const TieMoments& tie, double inverse_total) {
    means[t] = (tie.g * sums[time.node] - tie.fg * sums[time.tied_node]) * inverse_total;
  });
  return means;
}

// The rows of a time are the Cholesky factor of its 2 × 2 form in the two sums. Four columns are
// summed in one pass, which hides the latency of the recurrence.
Eigen::MatrixXd PartialLikelihood::multiply_correction_root(const Matrix& design,
                                                            const Indices& terms) const {
  constexpr Index kWidth = 4;
  using Lanes = Eigen::Array<double, kWidth, 1>;
  struct RootRow {
    Index node;
    Index tied_node;
    double factor;
    double tied_factor;
  };
  std::vector<RootRow> root;
  for_each_time([&](Index /*t*/, const auto& time, const TieMoments& tie, double inverse_total) {
    const double factor = std::sqrt(time.weight * tie.gg) * inverse_total;
    root.push_back({time.node, time.tied_node, factor, -factor * tie.fgg / tie.gg});
    if (time.tied_node == RiskSets::kNoNode) return;
    const double remainder = std::max(tie.ffgg - tie.fgg * tie.fgg / tie.gg, 0.0);
    root.push_back(
        {time.node, time.tied_node, 0, std::sqrt(time.weight * remainder) * inverse_total});
  });

  Eigen::MatrixXd result(std::ssize(root), std::ssize(terms));
  std::vector<Lanes> sums;
  for (Index first = 0; first < result.cols(); first += kWidth) {
    std::array<Vector, kWidth> columns;
    std::array<double*, kWidth> out{};
    for (Index lane = 0; lane < kWidth; ++lane) {
      const Index j = std::min(first + lane, result.cols() - 1);
      columns[lane] = design.copy_column(terms[j]);
      out[lane] = result.col(j).data();
    }
    sum_risk_sets(
        [&](Index row) {
          return Lanes(columns[0][row], columns[1][row], columns[2][row], columns[3][row]);
        },
        sums);
    for (Index i = 0; const RootRow& row : root) {
      const Lanes values = row.factor * sums[row.node] + row.tied_factor * sums[row.tied_node];
      for (Index lane = 0; lane < kWidth; ++lane) out[lane][i] = values[lane];
      ++i;
    }
  }
  return result;
}

}  // namespace riata
