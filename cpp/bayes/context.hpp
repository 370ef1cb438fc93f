#pragma once

#include <optional>

#include "bayes/bayes_factor.hpp"
#include "bayes/projection.hpp"
#include "solver/problem.hpp"
#include "solver/refit.hpp"

namespace riata {

struct BayesFactorSettings {
  CoefficientPrior prior = kRobust;
  /// φ of a family that is not gaussian.
  double dispersion = 1;
  /// Whether φ is also the known variance of a gaussian response.
  bool has_known_variance = false;
  RefitPrior refit_prior = RefitPrior::kPseudoObservations;
};

/// The least-squares problem whose negative gradient at `eta` is `residuals`.
WorkingModel make_working_model(const WorkingWeights& working, const Vector& eta,
                                const Vector& residuals);

/// A problem as a choice among unpenalized models: the state that all scorers of it share.
struct BayesFactorContext {
  /// With `reweighted_model`, models are scored by least squares on it, whatever the family.
  BayesFactorContext(const Problem& source_problem, const BayesFactorSettings& settings,
                     std::optional<WorkingModel> reweighted_model = {});

  /// The design's columns that models choose from.
  [[nodiscard]] const Indices& candidates() const { return problem.layout.candidates; }
  /// The least-squares problem of a Newton step from `fit`. For gaussian it is the problem itself.
  [[nodiscard]] WorkingModel linearize(const Refit& fit) const;
  [[nodiscard]] Projection project(const WorkingModel& model) const {
    return {problem.design, refitter.null_fit().terms, candidates(), model};
  }

  /// z for a refit with this mean deviance.
  [[nodiscard]] double compute_statistic(double mean_deviance) const;
  [[nodiscard]] Index rank(const Refit& fit) const {
    return std::ssize(fit.terms) - refitter.fixed_rank();
  }
  [[nodiscard]] Evidence compute_evidence(const Refit& fit) const {
    return factor(rank(fit), compute_statistic(fit.mean_deviance));
  }
  /// Refits these candidates from the solution and the Hessian of a `nearby` linearization, if the
  /// refits allow that.
  std::optional<Refit> try_refit_near(Projection& nearby, const Indices& columns,
                                      double deviance_tolerance);
  /// The model's coefficients: the refit under its prior, or with none the mode under a g-prior.
  Refit estimate_coefficients(const Refit& fit);
  [[nodiscard]] double total_work() const { return projection.work + refitter.work; }

  const Problem& problem;
  /// Whether scores are exact functions of `projection`, so that no model needs a refit.
  bool is_least_squares;
  double dispersion;
  Refitter refitter;
  /// The reweighted model, or else the linearization at the null model.
  WorkingModel working_model;
  Projection projection;
  BayesFactor factor;
};

}  // namespace riata
