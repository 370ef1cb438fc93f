// The proportional hazards model. The partial likelihood ignores a constant in η, so the loss has
// the further term (w'η)²/2. It is 0 at every solution, where the intercept makes the weighted mean
// of η equal to 0. The intercept is thus an ordinary coefficient to every solver.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "family/cox/concordance.hpp"
#include "family/cox/risk_set_hessian.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr std::array<std::string_view, 2> kCoxMeasures{"deviance", "concordance"};

class Cox final : public Family {
 public:
  Cox(Response response, const ObservationWeights& weights, bool has_intercept)
      : Family({.has_row_likelihood = false},
               has_intercept ? -dot(weights.normalized(), response.offset) : 0),
        response_(std::move(response)),
        weights_(weights.normalized()),
        event_weights_(weights_.cwiseProduct(response_.status)),
        constraint_((has_intercept ? 1 : 0) * weights_),
        sets_(response_, weights) {
    response_.offset.array() -= dot(weights_, response_.offset);
  }

  [[nodiscard]] double compute_mean_deviance(const Vector& eta) const override {
    const Vector predictor = eta + response_.offset;
    return 2 * (evaluate(eta).compute_log_denominator() - dot(event_weights_, predictor)) +
           std::pow(dot(constraint_, eta), 2);
  }

  // The martingale residuals sum to 0, so their sum is removed as roundoff.
  [[nodiscard]] Vector compute_negative_gradient(const Vector& eta) const override {
    Vector residuals = event_weights_ - evaluate(eta).compute_expected_events();
    axpy(constraint_, -residuals.sum() - dot(constraint_, eta), residuals);
    return residuals;
  }

  [[nodiscard]] std::unique_ptr<PredictorHessian> compute_hessian(
      const Vector& eta) const override {
    return std::make_unique<RiskSetHessian>(evaluate(eta), constraint_);
  }

  // The equivalent Poisson model, with one baseline level for each stratum.
  [[nodiscard]] WorkingWeights compute_working_weights(const Vector& eta) const override {
    return {evaluate(eta).compute_expected_events(),
            response_.strata.empty() ? nullptr : &response_.strata, true};
  }

  // ∫ (v_i − the risk set's mean of v) dM_i, for the row's martingale M_i.
  [[nodiscard]] Vector compute_score_residuals(const Vector& eta, const Vector& v) const override {
    const PartialLikelihood likelihood = evaluate(eta);
    const Vector means = likelihood.compute_risk_set_means(v);
    Vector scores =
        likelihood.multiply_correction(v) - likelihood.compute_expected_events().cwiseProduct(v);
    for (Index row = 0; const Index time : sets_.row_times) {
      if (time >= 0) scores[row] += event_weights_[row] * (v[row] - means[time]);
      ++row;
    }
    return scores;
  }

  // For the cumulative hazard Λ, M² − Λ has the variance E(2Λ² + Λ), as for a Poisson count.
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    const Vector expected = evaluate(eta).compute_expected_events();
    return (expected.array() > 0).select(weights_.cwiseQuotient(expected), 0);
  }

  [[nodiscard]] double informative_fraction() const override { return event_weights_.sum(); }

  [[nodiscard]] std::optional<double> score_held_out(
      std::string_view /*measure*/, const HeldOutPredictions& predictions) const override {
    return compute_survival_discordance(response_, predictions);
  }

  [[nodiscard]] Indices get_resampling_strata() const override {
    const double event_count = response_.status.sum();
    if (std::min(event_count, to_double(weights_.size()) - event_count) < 2) return {};
    Indices strata(weights_.size());
    std::ranges::transform(response_.status, strata.begin(),
                           [](double status) { return static_cast<Index>(status); });
    return strata;
  }

  [[nodiscard]] double compute_cancellation_scale() const override { return 1; }

  /// Whether some event has another row in its risk set, which it could have preceded.
  [[nodiscard]] bool has_comparisons() const {
    const Vector zero = Vector::Zero(weights_.size());
    return PartialLikelihood(sets_, weights_, zero).compute_log_denominator() >
           kRankTolerance * informative_fraction();
  }

 private:
  [[nodiscard]] PartialLikelihood evaluate(const Vector& eta) const {
    return {sets_, weights_, eta + response_.offset};
  }

  Response response_;
  const Vector& weights_;
  Vector event_weights_;
  /// w, or 0 without an intercept.
  Vector constraint_;
  RiskSets sets_;
};

void check_intervals(const Response& response) {
  check_finite(response.start, "{start}");
  for (Index row = 0; row < response.start.size(); ++row) {
    if (response.start[row] < response.y[row]) continue;
    throw Error(
        {.code = "INVALID_RESPONSE",
         .message = "{start} has " + format_number(response.start[row]) +
                    " in row {row}, but {y} has " + format_number(response.y[row]) +
                    ". A row's start must be before its stop. Correct it, or remove the row.",
         .rows = {row}});
  }
}

std::unique_ptr<Family> make_cox(Response response, const ObservationWeights& weights,
                                 bool has_intercept) {
  check(response.status.size() == response.y.size(), "INVALID_OPTION",
        "The cox family requires the option status.");
  check(response.ties == "efron" || response.ties == "breslow", "INVALID_OPTION",
        "The option ties must be \"efron\" or \"breslow\".");
  if (response.start.size() == 0) {
    check_rows(
        response.y, [](double y) { return y >= 0; }, "INVALID_RESPONSE", "{y}",
        "A duration must be at least 0. Correct it, or remove the row.");
  }
  check_intervals(response);
  check_rows(
      response.status, [](double status) { return status == 0 || status == 1; }, "INVALID_RESPONSE",
      "{status}", "A status must be 1 for an event and 0 for a censored row.");
  check(dot(weights.normalized(), response.status) > 0, "NO_EVENTS",
        "{status} marks no event in the rows used, and a cox model needs events. Check the option "
        "event.");
  auto family = std::make_unique<Cox>(std::move(response), weights, has_intercept);
  check(family->has_comparisons(), "CONSTANT_RESPONSE",
        "By {y}, no event has another row at risk that survives it, so there is nothing to "
        "explain.");
  return family;
}

/// An exponential duration with the rate exp(η), and independent exponential censoring.
SimulatedResponse draw_duration(double eta, const ResponseDistribution& distribution,
                                Random& random) {
  constexpr double kMaxLogRate = 300;
  const double duration =
      -std::log(random.uniform()) * std::exp(-std::clamp(eta, -kMaxLogRate, kMaxLogRate));
  const double follow_up = -std::log(random.uniform()) * (1 / distribution.censoring - 1);
  return {std::min(duration, follow_up), duration <= follow_up ? 1.0 : 0.0};
}

}  // namespace

extern const FamilyDefinition kCoxFamily{
    .name = "cox",
    .measures = kCoxMeasures,
    .has_status = true,
    .make = make_cox,
    .draw_response = draw_duration,
    .compute_simulation_error = get_model_error,
};

}  // namespace riata
