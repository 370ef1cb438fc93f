// Validates a binomial response, and chooses the implementation.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/binomial_variate.hpp"
#include "core/checks.hpp"
#include "core/on_demand.hpp"
#include "family/binomial/binomial.hpp"

namespace riata {
namespace {

constexpr std::array<std::string_view, 3> kBinomialMeasures{"deviance", "class", "auc"};

/// Validates the successes, and divides them by the trials.
void convert_to_proportions(Response& response) {
  check_rows(
      response.y, [](double y) { return y >= 0 && y == std::floor(y); }, "INVALID_RESPONSE", "{y}",
      "With the option trials, the response counts successes, so it must be a non-negative "
      "integer. Multiply a proportion by its trials.");
  for (Index row = 0; row < response.y.size(); ++row) {
    const double trials = response.trials[row];
    if (response.y[row] > trials) {
      throw Error({.code = "INVALID_RESPONSE",
                   .message = "{y} has " + format_number(response.y[row]) +
                              " in row {row}, but {trials} has " + format_number(trials) +
                              ". There cannot be more successes than trials.",
                   .rows = {row}});
    }
    response.y[row] /= std::max(trials, 1.0);
  }
}

std::unique_ptr<Family> make_binomial(Response response, const ObservationWeights& observations,
                                      bool has_intercept) {
  const Vector& weights = observations.normalized();
  const bool has_trials = response.trials.size() > 0;
  if (has_trials) {
    convert_to_proportions(response);
  } else {
    check_rows(
        response.y, [](double y) { return y == 0 || y == 1; }, "INVALID_RESPONSE", "{y}",
        "A binomial response must be 0 or 1. Recode it, give the option trials, or choose another "
        "family.");
  }
  const double event_weight = weights.dot(response.y);
  const double non_event_weight = weights.dot((1 - response.y.array()).matrix());
  check(event_weight > 0 && non_event_weight > 0, "CONSTANT_RESPONSE",
        has_trials ? "{y} counts no success, or no failure, in the rows used, and a binomial model "
                     "needs both."
                   : "{y} has one class in the rows used, and a binomial model needs both. Choose "
                     "another response or event.");
  const bool is_logit = response.link.empty() || response.link == "logit";
  const bool is_grouped = has_trials && response.trials.maxCoeff() > 1;
  const double log_odds = std::log(event_weight / non_event_weight);
  const auto get_intercept = [&](double null_predictor) {
    return has_intercept ? null_predictor - weights.dot(response.offset) : 0;
  };
  if (is_logit && !is_grouped)
    return make_logit_binomial(response, weights, get_intercept(log_odds));
  require_full_module();
  if (is_logit) return make_grouped_binomial(nullptr, response, weights, get_intercept(log_odds));
  const Link& link = find_by_name(kLinks, response.link, "link");
  const double null_intercept = get_intercept(link.approximate_link_value(log_odds));
  return is_grouped ? make_grouped_binomial(&link, response, weights, null_intercept)
                    : make_noncanonical_binomial(link, response, weights, null_intercept);
}

SimulatedResponse draw_successes(double eta, const ResponseDistribution& distribution,
                                 Random& random) {
  const double inverse_probability = 1 + std::exp(-eta);
  if (distribution.trials == 1) return {random.uniform() * inverse_probability < 1 ? 1.0 : 0.0};
  return {draw_binomial(random, distribution.trials, 1 / inverse_probability)};
}

/// The percentage of trials that are classified correctly. `y` has the proportions of events.
double compute_accuracy(const Vector& y, const Vector& eta, double /*model_error*/) {
  double percentage = 0;
  for (Index i = 0; i < y.size(); ++i)
    percentage += (eta[i] > 0 ? y[i] : 1 - y[i]) * (100 / to_double(y.size()));
  return percentage;
}

}  // namespace

extern const FamilyDefinition kBinomialFamily{
    .name = "binomial",
    .measures = kBinomialMeasures,
    .make = make_binomial,
    .draw_response = on_demand(draw_successes),
    .compute_simulation_error = compute_accuracy,
};

}  // namespace riata
