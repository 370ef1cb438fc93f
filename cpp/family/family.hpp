#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/random.hpp"
#include "core/types.hpp"
#include "data/observation_weights.hpp"
#include "family/predictor_hessian.hpp"

namespace riata {

class SeparableFamily;

/// The response as given. Every vector but `y` may be empty.
struct Response {
  Vector y;
  Vector offset;
  Vector exposure;
  /// Empty for the family's default link.
  std::string link;
  /// Binomial: the number of trials, of which `y` counts the successes.
  Vector trials;
  /// Negative binomial: θ, in the variance μ + μ²/θ.
  std::optional<double> theta;
  /// Cox: a row is at risk on (start, y] within its stratum, and has an event at y if its status is
  /// 1. Strata are counted from 0. `ties` is "efron" or "breslow".
  Vector status;
  Vector start;
  Indices strata;
  std::string ties = "efron";
};

struct FamilyTraits {
  /// Whether this is the normal linear model, for which Bayes factors are exact, Cp is defined, and
  /// a fit can be exact.
  bool is_gaussian = false;
  /// Whether the Hessian is constant, so that one Newton step is exact.
  bool has_quadratic_loss = false;
  /// Whether the Hessian equals its expectation.
  bool has_canonical_link = true;
  /// Whether the response is unbounded, so that an isolated value may be left out as an error.
  bool has_outliers = false;
  /// Whether a maximum likelihood fit can be infinite, so that refits need a prior.
  bool can_separate = true;
  /// Whether the likelihood is a product over the rows of the data.
  bool has_row_likelihood = true;
  /// K, if η is stacked: it has a block of rows for each of K classes. Otherwise 0.
  Index class_count = 0;
  /// The bounds of a dispersion estimate. They are equal if the dispersion is fixed.
  std::pair<double, double> dispersion_range{1, 1};
};

/// Rows outside a fit, with their weights and their linear predictor.
struct HeldOutPredictions {
  const Indices& rows;
  const Vector& weights;
  const Vector& eta;
};

/// An approximation of the Hessian that has a cheap square root: v'Hv ≈ Σ weights_i (v_i − m_i)².
struct WorkingWeights {
  Vector weights;
  /// If given, m_i is the weighted mean of v in the group of row i. Otherwise it is 0.
  const Indices* groups = nullptr;
  /// Whether the weighted mean of all rows is subtracted from m, so that the intercept has weight.
  bool keeps_constant = false;
};

/// The maximum likelihood estimate of Response::theta at fixed means.
struct ThetaFit {
  double theta;
  /// −2 times the mean log-likelihood, up to a constant.
  double mean_loss;
};

/// A likelihood and its response. The loss is L(η) = (mean deviance) / 2, where the mean is
/// weighted and η = Zb excludes the offset and null_intercept().
class Family {
 public:
  Family(FamilyTraits traits, double null_intercept)
      : traits_(traits), null_intercept_(null_intercept) {}
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  [[nodiscard]] const FamilyTraits& traits() const { return traits_; }
  /// The part of the intercept that the family adds to η itself, so that solvers start near 0.
  [[nodiscard]] double null_intercept() const { return null_intercept_; }
  /// This family, if its loss is a sum of one term per row; otherwise null.
  [[nodiscard]] virtual const SeparableFamily* as_separable() const { return nullptr; }

  /// 2L
  [[nodiscard]] virtual double compute_mean_deviance(const Vector& eta) const = 0;
  /// −∂L/∂η
  [[nodiscard]] virtual Vector compute_negative_gradient(const Vector& eta) const = 0;
  /// ∂²L/∂η²
  [[nodiscard]] virtual std::unique_ptr<PredictorHessian> compute_hessian(
      const Vector& eta) const = 0;
  /// The expectation of the Hessian over the response: the Fisher information.
  [[nodiscard]] virtual std::unique_ptr<PredictorHessian> compute_expected_hessian(
      const Vector& eta) const {
    return compute_hessian(eta);
  }

  [[nodiscard]] virtual WorkingWeights compute_working_weights(const Vector& eta) const = 0;
  /// The term of each row in the score −v'∂L/∂η. The terms of independent rows are uncorrelated, so
  /// their squares sum to the sandwich estimate of the score's variance.
  [[nodiscard]] virtual Vector compute_score_residuals(const Vector& eta, const Vector& v) const {
    return compute_negative_gradient(eta).cwiseProduct(v);
  }
  /// The excess kurtosis of each row's score under the model, unweighted.
  [[nodiscard]] virtual Vector compute_excess_kurtosis(const Vector& eta) const = 0;
  /// The weighted fraction of the observations that count as the sample size: the events, for a
  /// censored response.
  [[nodiscard]] virtual double informative_fraction() const { return 1; }
  /// Only a family with FamilyDefinition::has_theta has one.
  [[nodiscard]] virtual std::optional<ThetaFit> fit_theta(const Vector& /*eta*/) const {
    return std::nullopt;
  }

  /// The loss of `predictions` by one of FamilyDefinition::measures; lower is better. There is none
  /// if the measure is undefined on these rows.
  [[nodiscard]] virtual std::optional<double> score_held_out(
      std::string_view measure, const HeldOutPredictions& predictions) const = 0;
  /// The stratum of each row for folds and resamples, counted from 0; empty for a single stratum.
  [[nodiscard]] virtual Indices get_resampling_strata() const { return {}; }

  /// The unit of η: the standard deviation of the response, or 1 if η is dimensionless.
  [[nodiscard]] virtual double compute_predictor_scale() const { return 1; }
  /// The magnitude of the terms that cancel in the gradient, if the deviance does not bound it.
  [[nodiscard]] virtual double compute_cancellation_scale() const { return 0; }

 private:
  FamilyTraits traits_;
  double null_intercept_;
};

/// What a simulated response depends on besides η. Each family reads its own fields.
struct ResponseDistribution {
  /// The standard deviation of gaussian noise, or the coefficient of variation of a gamma response.
  double sigma = 1;
  double theta = 2;
  double trials = 1;
  Index class_count = 3;
  /// The probability that a duration with η = 0 is censored.
  double censoring = 0.3;
};

struct SimulatedResponse {
  double y;
  double status = 1;
};

/// What is known of a family before there is a response. Each family's file defines one.
struct FamilyDefinition {
  std::string_view name;
  /// The measures of score_held_out.
  std::span<const std::string_view> measures;
  bool has_theta = false;
  bool has_status = false;
  /// Validates the response, which is finite and has an offset for every row.
  std::unique_ptr<Family> (*make)(Response response, const ObservationWeights& weights,
                                  bool has_intercept);
  /// For a family with FamilyTraits::class_count, its design.
  std::shared_ptr<const Matrix> (*stack_design)(std::shared_ptr<const Matrix> source,
                                                Index class_count) = nullptr;
  SimulatedResponse (*draw_response)(double eta, const ResponseDistribution& distribution,
                                     Random& random);
  /// The error that a simulation reports for a fit with linear predictor `eta`, whose coefficients
  /// have the model error (b − β)' Var(x) (b − β).
  double (*compute_simulation_error)(const Vector& y, const Vector& eta, double model_error);
};

/// A compute_simulation_error that reports the model error itself.
inline double get_model_error(const Vector& /*y*/, const Vector& /*eta*/, double model_error) {
  return model_error;
}

std::span<const FamilyDefinition* const> get_families();
const FamilyDefinition& find_family(const std::string& name);

/// Validates `response` and constructs the family `name`. It keeps a reference to `weights`.
std::unique_ptr<Family> make_family(const std::string& name, Response response,
                                    const ObservationWeights& weights, bool has_intercept);

/// Throws unless the family `name` defines `measure`.
void check_measure(const std::string& name, const std::string& measure);

}  // namespace riata
