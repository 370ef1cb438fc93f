// The scorer for a family that is not gaussian. A model is refitted only when its own Bayes factor
// is requested. Those of its neighbors are approximated by score and Wald statistics, at a cost of
// O(nkp) per model.
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <optional>
#include <utility>

#include "bayes/factor_table.hpp"
#include "bayes/scorer.hpp"

namespace riata {
namespace {

struct CachedModel {
  Refit fit;
  Evidence evidence;
  /// Computed on first use.
  Vector neighbor_log_factors;
  Vector coefficients;
};

struct RefitCache {
  FactorTable table;
  boost::unordered_flat_map<std::uint64_t, std::shared_ptr<CachedModel>> models;
  Index stored_value_count = 0;
};

class RefitScorer final : public Scorer {
 public:
  RefitScorer(BayesFactorContext& context, const ModelSpace& space,
              std::shared_ptr<RefitCache> cache)
      : Scorer(space), context_(context), cache_(std::move(cache)) {}

  [[nodiscard]] bool is_exact() const override { return false; }
  double compute_log_factor() override { return get_model().evidence.log_factor; }
  double compute_likelihood_ratio() override {
    return context_.compute_statistic(get_model().fit.mean_deviance);
  }

  void approximate_neighbor_log_factors(Index begin, Index end, double* out) override {
    Vector& log_factors = get_model().neighbor_log_factors;
    if (log_factors.size() == 0) {
      Sweep& sweep = get_sweep();
      log_factors.setConstant(space().block_count(), -kInfinity);
      for (Index j = 0; j < log_factors.size(); ++j) {
        if (!state().can_flip(j)) continue;
        log_factors[j] =
            look_up_log_factor(sweep.evaluate_flip(space().blocks[j].columns, !state().has(j)));
      }
      cache_->stored_value_count += log_factors.size();
      context_.refitter.work +=
          std::exchange(projection_->work, 0) + 400 * to_double(log_factors.size());
    }
    std::copy(log_factors.begin() + begin, log_factors.begin() + end, out);
  }

  WorkingModel get_working_model() override { return context_.linearize(get_model().fit); }

  Sweep& get_sweep() override {
    get_model();
    if (swept_model_ != model_) {
      sweep_.emplace(projection_.emplace(context_.project(get_working_model())), false);
      sweep_->add(get_sorted_columns());
      swept_model_ = model_;
    }
    return *sweep_;
  }

  // A score statistic underestimates a large gain, so it is transformed as a gaussian one would be.
  double approximate_statistic(const ResidualFit& fit) override {
    const Refit& current = swept_model_->fit;
    const double rss_ratio = std::max(sweep_->fit().rss_ratio, kMinRssRatio);
    const double ratio = std::max(fit.rss_ratio, kMinRssRatio) / rss_ratio;
    const double gain =
        projection_->null_rss() * rss_ratio * (ratio < 1 ? -std::log(ratio) : 1 - ratio);
    const double prior_change = context_.refitter.approximate_prior_change(current, fit.rank);
    return context_.compute_statistic(std::max(current.mean_deviance + prior_change - gain, 0.0));
  }
  double get_statistic_scale() override {
    return context_.problem.weights.sample_size() * projection_->null_rss() / context_.dispersion;
  }

  void add_coefficients(Vector& sums) override {
    CachedModel& model = get_model();
    if (model.coefficients.size() == 0)
      model.coefficients = context_.estimate_coefficients(model.fit).values;
    sums(model.fit.terms) += model.coefficients;
  }

  // The normal approximation at the estimate.
  CoefficientDistribution compute_distribution() override {
    Refit fit = context_.estimate_coefficients(get_model().fit);
    const Index size = fit.values.size();
    const double variance = context_.dispersion / context_.problem.weights.sample_size();
    Eigen::MatrixXd covariance(size, size);
    for (Index j = 0; j < size; ++j)
      covariance.col(j) = context_.refitter.factor().solve(variance * Vector::Unit(size, j));
    return {std::move(fit.terms), std::move(fit.values), covariance, context_.dispersion};
  }

 private:
  double look_up_log_factor(const ResidualFit& fit) override {
    const Index rank = std::clamp<Index>(context_.rank(model_->fit) + fit.rank - sweep_->fit().rank,
                                         0, space().column_limit);
    return cache_->table.at(rank, 1 + approximate_statistic(fit))[0];
  }

  /// Sorted, so that a cached model does not depend on the order of the flips.
  [[nodiscard]] Indices get_sorted_columns() const {
    return sorted_difference(space().get_columns(state().blocks()), {});
  }

  Refit refit(const Indices& columns) {
    constexpr std::size_t kMaxChangedColumns = 4;
    if (sweep_ && sorted_difference(columns, sweep_->basis()).size() +
                          sorted_difference(sweep_->basis(), columns).size() <=
                      kMaxChangedColumns) {
      if (auto fit = context_.try_refit_near(*projection_, columns, kRefitTolerance))
        return std::move(*fit);
    }
    Refitter& refitter = context_.refitter;
    const bool has_start = model_ && refitter.is_good_start(model_->fit);
    return refitter.fit(gather(context_.candidates(), columns),
                        has_start ? model_->fit : refitter.null_fit());
  }

  CachedModel& get_model() {
    constexpr Index kMaxStoredValues = 4'000'000;
    if (model_ && model_hash_ == state().hash()) return *model_;
    if (cache_->stored_value_count > kMaxStoredValues) {
      cache_->models.clear();
      cache_->stored_value_count = 0;
    }
    std::shared_ptr<CachedModel>& stored = cache_->models[state().hash()];
    if (!stored) {
      Refit fit = refit(get_sorted_columns());
      const Evidence evidence = context_.compute_evidence(fit);
      cache_->stored_value_count += 3 * fit.values.size() + 20;
      stored = std::make_shared<CachedModel>(CachedModel{std::move(fit), evidence});
    }
    model_hash_ = state().hash();
    model_ = stored;
    return *model_;
  }

  BayesFactorContext& context_;
  std::shared_ptr<RefitCache> cache_;
  std::shared_ptr<CachedModel> model_;
  std::uint64_t model_hash_ = 0;
  /// The model at which projection_ and sweep_ were built.
  std::shared_ptr<CachedModel> swept_model_;
  std::optional<Projection> projection_;
  std::optional<Sweep> sweep_;
};

}  // namespace

ScorerFactory make_refit_scorers(BayesFactorContext& context, const ModelSpace& space) {
  const auto cache = std::make_shared<RefitCache>(RefitCache{{context.factor, space.column_limit}});
  return [&context, &space, cache] { return std::make_unique<RefitScorer>(context, space, cache); };
}

}  // namespace riata
