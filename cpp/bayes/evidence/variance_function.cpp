// The step of EvidenceAnalysis for overdispersed counts and binomial successes. A constant
// dispersion gives the rows of the largest means nearly all the weight, which is wrong and wasteful
// if the variance is φμ(1 + αμ). α minimizes the normal pseudo-likelihood n log Σ r²/(1 + αμ) + Σ
// log(1 + αμ) of the Pearson residuals r, and the coefficients solve the quasi-likelihood equations
// by Fisher scoring.
#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "bayes/evidence/analysis.hpp"
#include "family/separable_family.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// The quadratic variance function at one linear predictor.
struct VarianceFit {
  VarianceFit(const Problem& problem, const Vector& predictor) {
    constexpr int kBits = 8;
    constexpr double kLogRange = 12;
    const SeparableFamily& family = *problem.family->as_separable();
    // Without the trials, the information of a binomial row is its variance, as a count's is.
    Vector row_weights = problem.weights.normalized();
    if (const Vector& trials = problem.options.response.trials; trials.size() > 0) {
      row_weights = row_weights.cwiseQuotient(trials.cwiseMax(1));
      row_weights /= row_weights.sum();
    }
    const Vector information = family.compute_fisher_weights(predictor);
    const Vector gradient = family.compute_negative_gradient(predictor);
    Vector means(predictor.size());
    Vector squares(predictor.size());
    const double mean_information = information.sum();
    for (Index i = 0; i < means.size(); ++i) {
      means[i] = information[i] > 0 ? information[i] / row_weights[i] / mean_information : 0;
      squares[i] = information[i] > 0 ? gradient[i] * gradient[i] / information[i] : 0;
    }
    const auto objective = [&](double log_alpha) {
      Vector factors = 1 + std::exp(log_alpha) * means.array();
      const double rss = squares.cwiseQuotient(factors).sum();
      for (double& factor : factors) factor = std::log(factor);
      return std::log(rss) + dot(factors, row_weights);
    };
    const auto [log_alpha, value] =
        boost::math::tools::brent_find_minima(objective, -kLogRange, kLogRange, kBits);
    const Vector factors = 1 + std::exp(log_alpha) * means.array();
    const Vector weights = information.cwiseQuotient(factors);
    statistic = problem.weights.effective_row_count() * (std::log(squares.sum()) - value);
    efficiency = mean_information * mean_information / (dot(information, factors) * weights.sum());
    model.whitening = std::make_shared<const Whitening>(weights);
    model.response = model.whitening->apply_to_weighted(gradient.cwiseQuotient(factors) +
                                                        weights.cwiseProduct(predictor));
  }

  WorkingModel model;
  /// The likelihood ratio against α = 0, and the relative efficiency of the estimate with α = 0.
  double statistic;
  double efficiency;
};

VarianceFit run_fisher_scoring(const Problem& problem, const Indices& terms, Vector predictor) {
  constexpr int kMaxIterations = 30;
  constexpr double kMaxStep = 2;
  constexpr double kStepTolerance = 1e-6;
  for (int iteration = 1;; ++iteration) {
    VarianceFit variance(problem, predictor);
    const LinearFit fit(problem.design, terms, variance.model);
    Vector coefficients(fit.rank());
    for (Index i = 0; i < fit.rank(); ++i)
      coefficients[i] = dot(fit.compute_dual_direction(i), fit.coordinates());
    const Vector step = problem.design.multiply(fit.terms(), coefficients) - predictor;
    // A row whose mean tends to 0 has a negligible weight, and would never converge.
    const double mean_square =
        weighted_sum_of_squares(step.data(), fit.whitening().weights().data(), step.size()) /
        fit.whitening().weights().sum();
    if (!(mean_square > kStepTolerance) || iteration == kMaxIterations) return variance;
    axpy(step, std::min(kMaxStep / step.lpNorm<Eigen::Infinity>(), 1.0), predictor);
  }
}

}  // namespace

void EvidenceAnalysis::fit_variance_function() {
  constexpr int kMaxRounds = 4;
  constexpr double kMinDispersion = 1.3;
  constexpr double kMinStatistic = 12;
  constexpr double kMaxEfficiency = 0.8;
  if (options_.is_classical || random_effect_ || problem_.family->traits().is_gaussian ||
      problem_.family->as_separable() == nullptr || settings_.dispersion < kMinDispersion)
    return;
  for (int round = 0; round < kMaxRounds; ++round) {
    progress_(0, 1);
    const Problem& problem = context_->problem;
    const Indices model = best_.blocks;
    const Refit start = context_->refitter.fit(
        gather(context_->candidates(), space_.get_columns(model)), context_->refitter.null_fit());
    const Vector predictor = problem.design.multiply(start.terms, start.values);
    if (!reweighted_model_) {
      const VarianceFit initial(problem, predictor);
      if (!(initial.statistic > kMinStatistic && initial.efficiency < kMaxEfficiency)) return;
    }
    reweighted_model_ = run_fisher_scoring(problem, start.terms, predictor).model;
    rebuild_context();
    rebuild_search();
    search_from(model);
    if (best_.blocks == model) return;
  }
}

}  // namespace riata
