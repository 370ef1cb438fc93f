#include "family/binomial/binomial.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "family/classification.hpp"
#include "numeric/elementary.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// 1 if a row with this deviance is misclassified, 0 if not, and ½ if its probability is ½.
double score_classification(double deviance) {
  constexpr double kTieTolerance = 1e-9;
  const double excess = deviance - 2 * std::numbers::ln2;
  if (std::abs(excess) <= kTieTolerance) return 0.5;
  return excess > 0 ? 1 : 0;
}

/// The logit link, vectorized. The formulas use the margin m, the log odds of the observed class,
/// so that neither tail loses precision.
class LogitBinomial final : public Binomial {
 public:
  LogitBinomial(const Response& response, const Vector& weights, double null_intercept)
      : Binomial(response, weights, null_intercept, {}),
        signed_weights_(signs().cwiseProduct(weights)) {}

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    return compute_deviances(eta, signs(), offset());
  }
  [[nodiscard]] Vector compute_held_out_deviances(
      const HeldOutPredictions& predictions) const override {
    const Indices& rows = predictions.rows;
    return compute_deviances(predictions.eta, gather(signs(), rows), gather(offset(), rows));
  }

  // y − μ = ±1 / (1 + e^m)
  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    const auto rows = Eigen::seqN(begin, end - begin);
    out(rows) = signs()(rows).cwiseProduct(eta(rows) + offset()(rows));
    logistic_tail_in_place(&out[begin], end - begin);
    out(rows) = signed_weights_(rows).cwiseProduct(out(rows));
  }

  [[nodiscard]] Vector compute_hessian_weights(const Vector& eta) const override {
    Vector tail = compute_tail_probabilities(eta);
    tail = weights().array() * tail.array() * (1 - tail.array());
    return tail;
  }

  // 1 / (μ(1 − μ)) − 6
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    Vector values = compute_tail_probabilities(eta);
    for (double& value : values) value = 1 / (value * (1 - value)) - 6;
    return values;
  }

 private:
  // log(1 + e^−m) = log(1 + e^−|m|) + max(−m, 0)
  static Vector compute_deviances(const Vector& eta, const Vector& signs, const Vector& offset) {
    Vector loss = -(eta + offset).cwiseAbs();
    exp_in_place(loss.data(), loss.size());
    log1p_in_place(loss.data(), loss.size());
    loss = 2 * (loss - signs.cwiseProduct(eta + offset).cwiseMin(0));
    return loss;
  }

  /// min(μ, 1 − μ)
  [[nodiscard]] Vector compute_tail_probabilities(const Vector& eta) const {
    Vector tail = (eta + offset()).cwiseAbs();
    logistic_tail_in_place(tail.data(), tail.size());
    return tail;
  }

  Vector signed_weights_;
};

}  // namespace

Indices Binomial::get_resampling_strata() const {
  Indices strata(signs_.size());
  for (Index i = 0; i < signs_.size(); ++i) strata[i] = is_event(i) ? 1 : 0;
  return strata;
}

std::optional<double> Binomial::score_held_out(std::string_view measure,
                                               const HeldOutPredictions& predictions) const {
  if (measure == "auc") return compute_discordance(predictions);
  const bool counts_errors = measure == "class";
  Vector losses = compute_held_out_deviances(predictions);
  for (double& loss : losses)
    loss = counts_errors ? score_classification(loss) : std::min(loss, kMaxHeldOutDeviance);
  return dot(losses, predictions.weights) / predictions.weights.sum();
}

std::optional<double> Binomial::compute_discordance(const HeldOutPredictions& predictions) const {
  const Vector eta = predictions.eta + Vector(offset_(predictions.rows));
  const Indices order = argsort_descending(eta);
  // The weights of the non-events and the events.
  std::array<double, 2> above{};
  std::array<double, 2> tied{};
  double discordant = 0;
  for (Index i = 0; i < eta.size(); ++i) {
    const double sign = signs_[predictions.rows[order[i]]];
    tied[0] += predictions.weights[order[i]] * (1 - sign) / 2;
    tied[1] += predictions.weights[order[i]] * (1 + sign) / 2;
    if (i + 1 < eta.size() && eta[order[i + 1]] == eta[order[i]]) continue;
    discordant += tied[1] * (above[0] + tied[0] / 2);
    above = {above[0] + tied[0], above[1] + tied[1]};
    tied = {};
  }
  if (above[0] == 0 || above[1] == 0) return std::nullopt;
  return discordant / (above[0] * above[1]);
}

std::unique_ptr<Binomial> make_logit_binomial(const Response& response, const Vector& weights,
                                              double null_intercept) {
  return std::make_unique<LogitBinomial>(response, weights, null_intercept);
}

}  // namespace riata
