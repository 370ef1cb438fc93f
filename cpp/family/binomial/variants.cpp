// The binomial family with another link than the logit, or with several trials in a row.
#include <algorithm>
#include <array>
#include <cmath>

#include "family/binomial/binomial.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

class NoncanonicalBinomial final : public Binomial {
 public:
  NoncanonicalBinomial(const Link& link, const Response& response, const Vector& weights,
                       double null_intercept)
      : Binomial(response, weights, null_intercept, {.has_canonical_link = false}), link_(link) {}

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    return transform_rows(
        eta, [&](double value, Index i) { return 2 * link_.compute_loss(value, is_event(i)); });
  }

  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    for (Index i = begin; i < end; ++i)
      out[i] = weights()[i] * link_.compute_derivatives(eta[i] + offset()[i], is_event(i)).score;
  }

  [[nodiscard]] Vector compute_hessian_weights(const Vector& eta) const override {
    return transform_rows(eta, [&](double value, Index i) {
      return weights()[i] * link_.compute_derivatives(value, is_event(i)).curvature;
    });
  }

  // μ′² / (μ(1 − μ)) is minus the product of the scores of an event and a non-event.
  [[nodiscard]] Vector compute_fisher_weights(const Vector& eta) const override {
    return transform_rows(eta, [&](double value, Index i) {
      return -weights()[i] * link_.compute_derivatives(value, true).score *
             link_.compute_derivatives(value, false).score;
    });
  }

  // The two losses sum to −log(μ(1 − μ)).
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    constexpr double kMaxExponent = 700;
    return transform_rows(eta, [&](double value, Index /*row*/) {
      const double exponent = link_.compute_loss(value, true) + link_.compute_loss(value, false);
      return std::exp(std::min(exponent, kMaxExponent)) - 6;
    });
  }

 private:
  /// function(η_i + offset_i, i) for each row i.
  template <class Function>
  [[nodiscard]] Vector transform_rows(Vector eta, Function function) const {
    for (Index i = 0; i < eta.size(); ++i) eta[i] = function(eta[i] + offset()[i], i);
    return eta;
  }

  const Link& link_;
};

/// A proportion y of several trials is an event of weight y and a non-event of weight 1 − y. The
/// row's weight includes its trials.
class GroupedBinomial final : public Binomial {
 public:
  GroupedBinomial(const Link* link, const Response& response, const Vector& weights,
                  double null_intercept)
      : Binomial(response, weights, null_intercept,
                 {.has_canonical_link = link == nullptr, .dispersion_range = {1, kInfinity}}),
        trials_(response.trials),
        saturated_deviances_(Vector::Zero(weights.size())) {
    for (double y = 0; Outcome& outcome : outcomes_) {
      outcome.proportions = (response.y.array() - (1 - y)).abs();
      outcome.weights = weights.cwiseProduct(outcome.proportions);
      const Response constant{Vector::Constant(weights.size(), y++), response.offset};
      outcome.family =
          link == nullptr
              ? make_logit_binomial(constant, outcome.weights, null_intercept)
              : make_noncanonical_binomial(*link, constant, outcome.weights, null_intercept);
      saturated_deviances_ -=
          outcome.proportions.unaryExpr([](double p) { return p > 0 ? 2 * p * std::log(p) : 0; });
    }
  }

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta) const override {
    Vector deviances = -saturated_deviances_;
    for (const Outcome& outcome : outcomes_)
      deviances += outcome.proportions.cwiseProduct(outcome.family->compute_row_deviances(eta));
    return deviances;
  }

  void compute_negative_gradient_rows(const Vector& eta, Index begin, Index end,
                                      Vector& out) const override {
    outcomes_[0].family->compute_negative_gradient_rows(eta, begin, end, out);
    const Vector non_event_terms = out.segment(begin, end - begin);
    outcomes_[1].family->compute_negative_gradient_rows(eta, begin, end, out);
    out.segment(begin, end - begin) += non_event_terms;
  }

  [[nodiscard]] Vector compute_hessian_weights(const Vector& eta) const override {
    return outcomes_[0].family->compute_hessian_weights(eta) +
           outcomes_[1].family->compute_hessian_weights(eta);
  }

  [[nodiscard]] Vector compute_fisher_weights(const Vector& eta) const override {
    return outcomes_[0].family->compute_fisher_weights(eta) +
           outcomes_[1].family->compute_fisher_weights(eta);
  }

  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    return outcomes_[0].family->compute_excess_kurtosis(eta).cwiseQuotient(trials_.cwiseMax(1));
  }

  [[nodiscard]] Indices get_resampling_strata() const override { return {}; }

  [[nodiscard]] std::optional<double> score_held_out(
      std::string_view measure, const HeldOutPredictions& predictions) const override {
    if (measure == "auc") return Binomial::score_held_out(measure, predictions);
    const auto& [rows, row_weights, eta] = predictions;
    double total = measure == "deviance" ? -dot(row_weights, saturated_deviances_(rows)) : 0;
    for (const Outcome& outcome : outcomes_) {
      const Vector outcome_weights = row_weights.cwiseProduct(Vector(outcome.proportions(rows)));
      if (const double sum = outcome_weights.sum(); sum > 0)
        total +=
            sum * outcome.family->score_held_out(measure, {rows, outcome_weights, eta}).value_or(0);
    }
    return total / row_weights.sum();
  }

 private:
  struct Outcome {
    Vector proportions;
    Vector weights;
    std::unique_ptr<Binomial> family;
  };

  Vector trials_;
  Vector saturated_deviances_;
  /// The non-events, then the events.
  std::array<Outcome, 2> outcomes_;
};

}  // namespace

std::unique_ptr<Binomial> make_noncanonical_binomial(const Link& link, const Response& response,
                                                     const Vector& weights, double null_intercept) {
  return std::make_unique<NoncanonicalBinomial>(link, response, weights, null_intercept);
}

std::unique_ptr<Binomial> make_grouped_binomial(const Link* link, const Response& response,
                                                const Vector& weights, double null_intercept) {
  return std::make_unique<GroupedBinomial>(link, response, weights, null_intercept);
}

}  // namespace riata
