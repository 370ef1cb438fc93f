#include "bayes/context.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/kernels.hpp"

namespace riata {

WorkingModel make_working_model(const WorkingWeights& working, const Vector& eta,
                                const Vector& residuals) {
  auto whitening = std::make_shared<const Whitening>(working);
  Vector response = whitening->apply_to_weighted(residuals + working.weights.cwiseProduct(eta));
  return {std::move(whitening), std::move(response)};
}

BayesFactorContext::BayesFactorContext(const Problem& source_problem,
                                       const BayesFactorSettings& settings,
                                       std::optional<WorkingModel> reweighted_model)
    : problem(source_problem),
      is_least_squares(reweighted_model || problem.family->traits().is_gaussian),
      dispersion(settings.dispersion),
      refitter(problem, settings.refit_prior),
      working_model(reweighted_model ? std::move(*reweighted_model)
                                     : linearize(refitter.null_fit())),
      projection(project(working_model)),
      factor(
          settings.prior,
          is_least_squares
              ? problem.weights.effective_row_count() * to_double(problem.layout.predictor_count)
              : problem.count_informative_observations(),
          refitter.fixed_rank(),
          is_least_squares && !settings.has_known_variance
              ? std::nullopt
              : std::optional(problem.weights.sample_size() * projection.null_rss() / dispersion)) {
}

WorkingModel BayesFactorContext::linearize(const Refit& fit) const {
  const Vector eta = problem.design.multiply(fit.terms, fit.values);
  WorkingModel model = make_working_model(problem.family->compute_working_weights(eta), eta,
                                          refitter.compute_residuals(fit, eta));
  if (problem.family->as_separable() != nullptr) return model;

  // T has √w for a left inverse, up to constants that neither the score nor the Hessian depends on.
  model.compute_scores = [&problem = problem, eta,
                          whitening = model.whitening](const Vector& u) -> Vector {
    constexpr double kMinInformation = 1e-6;
    const Vector& weights = whitening->weights();
    Vector v = (weights.array() > 0).select(u.cwiseQuotient(weights.cwiseSqrt()), 0);
    v.array() -= dot(problem.design_weights(), v);
    const double information = dot(v, problem.family->compute_hessian(eta)->multiply(v));
    return problem.family->compute_score_residuals(eta, v) /
           std::sqrt(std::max(information, kMinInformation));
  };
  return model;
}

double BayesFactorContext::compute_statistic(double mean_deviance) const {
  const double null_deviance = refitter.null_fit().mean_deviance;
  if (is_least_squares)
    return factor.compute_statistic(null_deviance > 0 ? mean_deviance / null_deviance : 1);
  return std::clamp(problem.weights.sample_size() * (null_deviance - mean_deviance) / dispersion,
                    0.0, kMaxStatistic);
}

std::optional<Refit> BayesFactorContext::try_refit_near(Projection& nearby, const Indices& columns,
                                                        double deviance_tolerance) {
  if (!refitter.has_prior() || !problem.limits.empty()) return std::nullopt;
  std::optional<NormalSolution> solution = nearby.solve_normal_equations(columns);
  if (!solution) return std::nullopt;
  Refit start{refitter.null_fit().terms, std::move(solution->values)};
  append(start.terms, gather(candidates(), columns));
  return refitter.fit_from_approximation(std::move(start), std::move(solution->factor),
                                         deviance_tolerance);
}

Refit BayesFactorContext::estimate_coefficients(const Refit& fit) {
  if (!refitter.has_prior()) return refitter.compute_mode(fit, compute_evidence(fit).shrinkage);
  // One more Newton step, with the Hessian at the fit, doubles the number of correct digits.
  return refitter.fit(Indices(fit.terms.begin() + refitter.fixed_rank(), fit.terms.end()), fit);
}

}  // namespace riata
