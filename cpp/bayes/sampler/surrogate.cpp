#include "bayes/sampler/surrogate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "bayes/sampler/chain.hpp"
#include "numeric/kernels.hpp"

namespace riata {

std::unique_ptr<Surrogate> Surrogate::try_create(BayesFactorContext& exact_context,
                                                 const ModelSpace& exact_space,
                                                 const Indices& start, double seed,
                                                 const Progress& progress) {
  // Lognormal weights of this spread have an effective sample size of 8% of their number.
  constexpr double kMaxDeviation = 1.6;
  auto surrogate = std::make_unique<Surrogate>(exact_context, exact_space);
  if (!(surrogate->adapt(start, seed, progress) <= kMaxDeviation)) surrogate.reset();
  return surrogate;
}

Surrogate::Surrogate(BayesFactorContext& exact_context, ModelSpace exact_space)
    : exact_context_(exact_context),
      space_(std::move(exact_space)),
      cost_changes_(Vector::Zero(space_.block_count())) {}

Surrogate::ExactModel& Surrogate::get_exact_model(Scorer& scorer) {
  constexpr std::size_t kMaxCachedModels = 50'000;
  // It leaves an error of about 0.005 in a log weight.
  constexpr double kDevianceTolerance = 0.04;
  const ModelState& state = scorer.state();
  if (const auto found = exact_models_.find(state.hash()); found != exact_models_.end())
    return found->second;
  if (exact_models_.size() == kMaxCachedModels) exact_models_.clear();

  const Indices columns = space_.get_columns(state.blocks());
  std::optional<Refit> near_fit =
      exact_context_.try_refit_near(context_->projection, columns, kDevianceTolerance);
  if (!near_fit) {
    const Refit start{make_index_range(context_->problem.layout.coefficient_count()),
                      scorer.compute_coefficients(*context_)};
    near_fit = exact_context_.refitter.fit(gather(context_->candidates(), columns), start);
  }
  Refit& fit = *near_fit;
  const double log_weight = exact_context_.compute_evidence(fit).log_factor + state.log_prior() +
                            gather(cost_changes_, state.blocks()).sum() / 2;
  if (log_weight > top_.threshold()) top_.insert(state.blocks(), log_weight);
  return exact_models_.try_emplace(state.hash(), ExactModel{std::move(fit), log_weight})
      .first->second;
}

Surrogate::ExactModel& Surrogate::get_exact_model(const Indices& model) {
  scorer_->set_model(model);
  return get_exact_model(*scorer_);
}

double Surrogate::compute_log_ratio(Scorer& scorer) {
  return get_exact_model(scorer).log_weight - scorer.compute_log_weight() - log_ratio_center_;
}

Vector Surrogate::compute_log_ratios(const std::vector<Indices>& models) {
  Vector log_ratios(std::ssize(models));
  for (Index i = 0; const Indices& model : models) {
    scorer_->set_model(model);
    log_ratios[i++] = compute_log_ratio(*scorer_);
  }
  return log_ratios;
}

void Surrogate::add_coefficients(Scorer& scorer, double weight, Vector& sums) {
  ExactModel& model = get_exact_model(scorer);
  if (model.coefficients.size() == 0) {
    model.coefficients = exact_context_.refitter.has_prior()
                             ? model.fit.values
                             : exact_context_.estimate_coefficients(model.fit).values;
  }
  for (Index i = 0; const Index term : model.fit.terms)
    sums[term] += weight * model.coefficients[i++];
}

std::vector<WeightedModel> Surrogate::find_top_models(const std::vector<WeightedModel>& candidates,
                                                      bool is_precise) {
  for (const WeightedModel& model : candidates) get_exact_model(model.variables);
  TopModels result;
  std::vector<WeightedModel> models = top_.sort_models();
  // A model that left the cache may have been inserted twice.
  std::set<Indices> seen;
  for (WeightedModel& model : models) {
    if (!seen.insert(model.variables).second) continue;
    if (is_precise) {
      const ExactModel& rough = get_exact_model(model.variables);
      const Refit fit = exact_context_.refitter.fit(
          gather(context_->candidates(), space_.get_columns(model.variables)), rough.fit);
      model.log_weight = rough.log_weight + exact_context_.compute_evidence(fit).log_factor -
                         exact_context_.compute_evidence(rough.fit).log_factor;
    }
    result.insert(std::move(model.variables), model.log_weight);
  }
  return result.sort_models();
}

void Surrogate::linearize(const std::vector<Refit>& fits, const Indices& start) {
  const Problem& problem = exact_context_.problem;
  const double fraction = 1 / to_double(std::ssize(fits));
  Vector mean_eta = Vector::Zero(problem.design.row_count());
  Vector mean_residuals = mean_eta;
  Vector mean_weights = mean_eta;
  WorkingWeights working;
  for (const Refit& fit : fits) {
    const Vector eta = problem.design.multiply(fit.terms, fit.values);
    working = problem.family->compute_working_weights(eta);
    axpy(eta, fraction, mean_eta);
    axpy(working.weights, fraction, mean_weights);
    axpy(exact_context_.refitter.compute_residuals(fit, eta), fraction, mean_residuals);
  }
  working.weights = std::move(mean_weights);
  scorer_.reset();
  context_ = std::make_unique<BayesFactorContext>(
      problem, BayesFactorSettings{.refit_prior = RefitPrior::kNone},
      make_working_model(working, mean_eta, mean_residuals));
  context_->factor = exact_context_.factor;
  const double scale =
      problem.weights.sample_size() * context_->projection.null_rss() / exact_context_.dispersion;
  context_->factor.set_statistic_curve(scale);
  add_costs(-cost_changes_);
  // A Wald statistic is smaller than the likelihood ratio for a strong effect.
  const double exact_statistic =
      exact_context_.compute_statistic(get_exact_model(start).fit.mean_deviance);
  context_->factor.set_statistic_curve(
      scale, std::max(exact_statistic - scorer_->compute_likelihood_ratio(), 0.0),
      scorer_->get_sweep().fit().rss_ratio);
}

void Surrogate::add_costs(const Vector& changes) {
  for (Index b = 0; Block& block : space_.blocks) block.cost += changes[b++];
  cost_changes_ += changes;
  scorer_ = make_scorers(*context_, space_)();
}

// A pilot sample would miss a block whose effect the quadratic underestimates, such as a rare level
// with a single outcome. So large errors at the neighbors of `start` are corrected directly.
void Surrogate::calibrate_flips(const Indices& start) {
  constexpr Index kMaxFlipCount = 60;
  constexpr double kMinSurrogateChange = -15;
  constexpr double kMinRelevantChange = -7;
  constexpr double kMinError = 1;
  scorer_->set_model(start);
  const double start_log_ratio = compute_log_ratio(*scorer_);
  Vector changes(space_.block_count());
  scorer_->approximate_neighbor_log_factors(0, changes.size(), changes.data());
  for (Index b = 0; b < changes.size(); ++b)
    changes[b] += scorer_->state().get_log_prior_change(b) - scorer_->compute_log_factor();
  Vector costs = Vector::Zero(changes.size());
  for (Index count = 0; const Index b : argsort_descending(changes)) {
    if (++count > kMaxFlipCount || !(changes[b] > kMinSurrogateChange)) break;
    scorer_->flip(b);
    const double error = compute_log_ratio(*scorer_) - start_log_ratio;
    if (std::abs(error) > kMinError && changes[b] + std::max(error, 0.0) > kMinRelevantChange)
      costs[b] = scorer_->state().has(b) ? -2 * error : 2 * error;
    scorer_->flip(b);
  }
  add_costs(costs);
}

// Ridge regression by coordinate descent, on the model's statistic, its column count and an
// indicator per block.
void Surrogate::calibrate_costs(const std::vector<Indices>& models) {
  constexpr int kPassCount = 20;
  constexpr double kRidge = 5;
  constexpr double kMaxSlope = 0.4;
  const Index count = std::ssize(models);
  Vector residuals = compute_log_ratios(models);
  Vector widths = Vector::Zero(count);
  Vector statistics(count);
  std::vector<Vector> indicators(space_.block_count());
  for (Index i = 0; i < count; ++i) {
    scorer_->set_model(models[i]);
    const double z = scorer_->compute_likelihood_ratio();
    statistics[i] = z * context_->factor(scorer_->get_sweep().fit().rank, z).shrinkage / 2;
    for (const Index b : models[i]) {
      if (indicators[b].size() == 0) indicators[b].setZero(count);
      indicators[b][i] = 1;
      widths[i] += to_double(space_.width(b));
    }
  }
  const auto update = [&](Vector& feature, double& coefficient) {
    feature.array() -= feature.mean();
    const double step =
        (dot(feature, residuals) - kRidge * coefficient) / (dot(feature, feature) + kRidge);
    coefficient += step;
    axpy(feature, -step, residuals);
  };
  // The two are nearly collinear, which would slow the descent.
  widths.array() -= widths.mean();
  const double statistic_per_column = dot(widths, statistics) / (dot(widths, widths) + kRidge);
  axpy(widths, -statistic_per_column, statistics);
  double width_slope = 0;
  double statistic_slope = 0;
  Vector slopes = Vector::Zero(space_.block_count());
  for (int pass = 0; pass < kPassCount; ++pass) {
    update(widths, width_slope);
    update(statistics, statistic_slope);
    axpy(statistics, statistic_slope - std::clamp(statistic_slope, -kMaxSlope, kMaxSlope),
         residuals);
    statistic_slope = std::clamp(statistic_slope, -kMaxSlope, kMaxSlope);
    for (Index b = 0; b < slopes.size(); ++b) {
      if (indicators[b].size() > 0) update(indicators[b], slopes[b]);
    }
  }
  context_->factor.scale_statistic_curve(1 + statistic_slope);
  width_slope -= statistic_slope * statistic_per_column;
  for (Index b = 0; b < slopes.size(); ++b)
    slopes[b] = -2 * (slopes[b] + width_slope * to_double(space_.width(b)));
  add_costs(slopes);
}

double Surrogate::adapt(const Indices& start, double seed, const Progress& progress) {
  constexpr int kMaxRounds = 5;
  constexpr int kLinearizedRounds = 3;
  constexpr Index kAveragedFitCount = 32;
  constexpr Index kMaxSweepsPerDraw = 16;
  // By round: the pilot's size, and the standard deviations at which to accept and to give up.
  constexpr std::array<Index, kMaxRounds> kSampleSizes{64, 128, 192, 256, 256};
  constexpr std::array<Index, kMaxRounds> kSweepsPerPilotDraw{3, 4, 8, 8, 8};
  constexpr std::array<double, kMaxRounds> kAcceptedDeviations{0.15, 0.35, 0.55, 0.7, kInfinity};
  constexpr std::array<double, kMaxRounds> kRejectedDeviations{kInfinity, kInfinity, 8, 4,
                                                               kInfinity};

  Refitter& refitter = exact_context_.refitter;
  linearize({refitter.fit(gather(exact_context_.candidates(), space_.get_columns(start)),
                          refitter.null_fit())},
            start);
  calibrate_flips(start);
  std::vector<Indices> all_models;
  for (int round = 0;; ++round) {
    Chain chain(make_scorers(*context_, space_)(), Random(seed, StreamId::kPilot, round));
    chain.scorer().set_model(start);
    Vector discarded = Vector::Zero(space_.block_count());
    std::vector<Indices> models;
    const double initial_work = refitter.work;
    for (Index i = 0; i < kSampleSizes[round]; ++i) {
      progress(0, 1);
      for (Index sweep = 0; sweep < kSweepsPerPilotDraw[round]; ++sweep)
        chain.run_sweep({discarded, nullptr, 0});
      get_exact_model(chain.scorer());
      models.push_back(chain.scorer().state().blocks());
    }
    const Vector log_ratios = compute_log_ratios(models);
    const double deviation = std::sqrt((log_ratios.array() - log_ratios.mean()).square().mean());
    if (!(deviation > kAcceptedDeviations[round]) || deviation > kRejectedDeviations[round]) {
      log_ratio_center_ = log_ratios.mean();
      const double sweep_work = to_double(space_.block_count()) *
                                (kWorkPerBlockVisit + 10 * to_double(std::ssize(start)));
      const double cost_ratio =
          (refitter.work - initial_work) / to_double(kSampleSizes[round]) / sweep_work;
      sweeps_per_draw_ = static_cast<Index>(
          std::clamp(std::min(std::sqrt(cost_ratio) / (deviation + kEpsilon), 2 * cost_ratio), 1.0,
                     to_double(kMaxSweepsPerDraw)));
      return deviation;
    }
    std::vector<Refit> fits;
    // Models that the surrogate overrates by far are left out of the mean.
    const double min_log_ratio =
        log_ratios[argsort_descending(log_ratios)[log_ratios.size() / 4]] - 3;
    for (Index i = 0; i < log_ratios.size(); i += log_ratios.size() / kAveragedFitCount) {
      if (log_ratios[i] >= min_log_ratio) fits.push_back(get_exact_model(models[i]).fit);
    }
    if (round < kLinearizedRounds && !fits.empty()) {
      linearize(fits, start);
      calibrate_flips(start);
    }
    // Earlier samples stay in the regression, so that a corrected error does not return.
    if (round == 1) all_models.clear();
    all_models.insert(all_models.end(), models.begin(), models.end());
    calibrate_costs(all_models);
  }
}

}  // namespace riata
