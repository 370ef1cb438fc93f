// The criteria that score points of the path. Each is on the scale of −2 log-likelihood, and
// lower is better. docs/criteria.md gives the formulas.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <string_view>

#include "bayes/priors/model_prior.hpp"
#include "path/path.hpp"

namespace riata {

struct CriteriaOptions {
  double fbc_a = 1.2;
  double fbc_b = 2;
  double fbc_alpha = 1.2;
  /// The sample size, if not given.
  std::optional<double> fbc_beta;
  double fbc_r = 1;
  double cml_gamma = 1;
  double ebic_gamma = 0.5;
  /// Whether fbc_b and fbc_r are in the units of y, as the thesis gives them, and not of its noise.
  bool fbc_in_units_of_y = false;
};

/// What all models of one path share.
struct CriterionContext {
  /// n
  double sample_size;
  /// The n of log n: for a censored response, the events.
  double informative_size = sample_size;
  /// p: the terms that may enter.
  double candidate_count;
  /// m: the forced terms, without the intercept.
  double forced_count;
  /// φ
  double dispersion;
  CriteriaOptions options;
  /// The terms that enter together for the classes of one column.
  double predictor_count = 1;
};

/// c = √(π/2)
inline const double kLaplaceConstant = std::sqrt(std::numbers::pi / 2);

/// D/φ
inline double compute_scaled_deviance(const ModelStatistics& model,
                                      const CriterionContext& context) {
  return model.deviance / context.dispersion;
}

double cml(const ModelStatistics& model, const CriterionContext& context);
double fbc_flat(const ModelStatistics& model, const CriterionContext& context);
double fbc_conj(const ModelStatistics& model, const CriterionContext& context);
double aic(const ModelStatistics& model, const CriterionContext& context);
double bic(const ModelStatistics& model, const CriterionContext& context);
double ebic(const ModelStatistics& model, const CriterionContext& context);
double cp(const ModelStatistics& model, const CriterionContext& context);

/// The problems for which a criterion is defined.
enum class Scope { kAll, kLasso, kGaussian };

struct Criterion {
  std::string_view name;
  double (*score)(const ModelStatistics&, const CriterionContext&);
  Scope scope = Scope::kAll;
};

inline constexpr std::array kCriteria{
    Criterion{"cml", cml, Scope::kLasso},
    Criterion{"fbcFlat", fbc_flat, Scope::kLasso},
    Criterion{"fbcConj", fbc_conj, Scope::kLasso},
    Criterion{"aic", aic},
    Criterion{"bic", bic},
    Criterion{"ebic", ebic},
    Criterion{"cp", cp, Scope::kGaussian},
};

}  // namespace riata
