#pragma once

#include "criteria/criterion.hpp"

namespace riata {

/// The hyperprior of the fully Bayes criteria: Gamma(a, scale b) on the Laplace prior's rate, which
/// is at most r, and Beta(alpha, beta) on the probability that a term is in the model.
struct Hyperprior {
  double a;
  double b;
  double alpha;
  double beta;
  double r;
};

/// log J, the prior of a model of k of p terms and of coefficients whose absolute values sum to S,
/// with both hyperparameters integrated out.
double compute_log_prior_integral(double k, double p, double sum, const Hyperprior& prior);

/// D/φ − 2k log c − 2 log J
double compute_fully_bayes(const ModelStatistics& model, const CriterionContext& context,
                           Hyperprior prior);

}  // namespace riata
