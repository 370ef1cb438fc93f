#include <cmath>
#include <utility>

#include "bayes/factor_table.hpp"
#include "bayes/scorer.hpp"

namespace riata {
namespace {

class LeastSquaresScorer final : public Scorer {
 public:
  LeastSquaresScorer(BayesFactorContext& context, const ModelSpace& space,
                     std::shared_ptr<FactorTable> table)
      : Scorer(space),
        context_(context),
        table_(std::move(table)),
        sweep_(context.projection, true) {
    for (Index j = 0; j < space.block_count(); ++j)
      is_block_column_ = is_block_column_ && space.width(j) == 1 && space.blocks[j].columns[0] == j;
    if (has_limits()) null_rss_ratio_ = fit_within_limits().rss_ratio;
  }

  [[nodiscard]] bool is_exact() const override { return !has_limits(); }
  double compute_log_factor() override { return look_up_evidence(fit_within_limits())[0]; }
  double compute_likelihood_ratio() override {
    if (!context_.factor.has_unknown_variance()) return approximate_statistic(fit_within_limits());
    const double ratio = fit_within_limits().rss_ratio / null_rss_ratio_;
    return -context_.factor.residual_degrees_of_freedom() *
           std::log(std::clamp(ratio, kMinRssRatio, 1.0));
  }

  void approximate_neighbor_log_factors(Index begin, Index end, double* out) override {
    // Most flips add one independent column, which takes the fast path.
    const Index rank = sweep_.fit().rank + 1;
    FactorTable& table = *table_;
    const BayesFactor factor = context_.factor;
    for (Index j = begin; is_block_column_ && j < end; ++j)
      out[j - begin] = 1 + factor.compute_statistic(sweep_.try_evaluate_addition(j));
    for (Index j = begin; j < end; ++j) {
      double& value = out[j - begin];
      if (!state().can_flip(j)) {
        value = -kInfinity;
      } else {
        value = is_block_column_ && value > 0 ? table.at(rank, value)[0] : evaluate_flip(j);
      }
    }
  }

  WorkingModel get_working_model() override { return context_.working_model; }
  Sweep& get_sweep() override { return sweep_; }
  double approximate_statistic(const ResidualFit& fit) override {
    return context_.factor.compute_statistic(fit.rss_ratio / null_rss_ratio_);
  }
  double get_statistic_scale() override {
    return context_.factor.has_unknown_variance()
               ? context_.factor.residual_degrees_of_freedom() / get_rss_ratio()
               : context_.factor.compute_statistic(0);
  }

  void add_coefficients(Vector& sums) override {
    const double shrinkage = look_up_evidence(fit_within_limits())[1];
    for (const Index j : sweep_.basis()) {
      sums[context_.candidates()[j]] +=
          shrinkage * sweep_.slope(j) * context_.projection.slope_scale(j);
    }
  }

  CoefficientDistribution compute_distribution() override {
    return compute_distribution(compute_shrinkage_moments());
  }

 private:
  /// E d, Var d, E v and E dv under the posterior of g.
  struct ShrinkageMoments {
    double shrinkage = 0;
    double shrinkage_variance = 0;
    double variance = 0;
    double shrunken_variance = 0;
  };

  // Given d = g/(1 + g) and the variance v, the slopes are N(d·b, d·v·(V'V)⁻¹). The fixed
  // coefficients are a − A·slopes plus N(0, v·(X₀'X₀)⁻¹), where a and A regress y and V on X₀.
  CoefficientDistribution compute_distribution(const ShrinkageMoments& moments) {
    const Projection& projection = context_.projection;
    const Indices& basis = sweep_.basis();
    const Index fixed_rank = context_.refitter.fixed_rank();
    const Index rank = std::ssize(basis);
    CoefficientDistribution result{context_.refitter.null_fit().terms,
                                   Vector::Zero(fixed_rank + rank),
                                   Eigen::MatrixXd::Zero(fixed_rank + rank, fixed_rank + rank),
                                   moments.variance * context_.problem.weights.sample_size()};
    append(result.terms, gather(context_.candidates(), basis));
    result.mean.head(fixed_rank) = projection.regress_response_on_fixed();
    Eigen::MatrixXd& covariance = result.covariance;
    for (Index a = 0; a < rank; ++a) {
      const double scale = projection.slope_scale(basis[a]);
      result.mean[fixed_rank + a] = moments.shrinkage * sweep_.slope(basis[a]) * scale;
      for (Index b = 0; b < rank; ++b) {
        covariance(fixed_rank + a, fixed_rank + b) =
            scale * projection.slope_scale(basis[b]) *
            (moments.shrunken_variance * sweep_.inverse_gram(basis[a], basis[b]) /
                 projection.null_rss() +
             moments.shrinkage_variance * sweep_.slope(basis[a]) * sweep_.slope(basis[b]));
      }
    }
    for (Index a = fixed_rank; a < fixed_rank + rank; ++a) {
      const Vector regression = projection.regress_on_fixed(basis[a - fixed_rank]);
      for (Index i = 0; i < fixed_rank; ++i) {
        result.mean[i] -= regression[i] * result.mean[a];
        covariance.row(i) -= regression[i] * covariance.row(a);
        covariance.col(i) -= regression[i] * covariance.col(a);
      }
    }
    covariance.topLeftCorner(fixed_rank, fixed_rank) +=
        moments.variance * projection.invert_fixed_gram();
    return result;
  }

  [[nodiscard]] bool has_limits() const { return !context_.problem.limits.empty(); }

  /// The estimates, and (X'WX)⁻¹ as their covariance.
  CoefficientDistribution fit_least_squares() {
    return compute_distribution({.shrinkage = 1, .variance = 1, .shrunken_variance = 1});
  }
  /// The squared distance is the increase in the RSS, if `values` are the least-squares estimates.
  [[nodiscard]] BoxProjection project_on_limits(const CoefficientDistribution& fit,
                                                const Vector& values) const {
    return context_.problem.limits.project_step(
        fit.terms, Vector::Zero(values.size()), values,
        [&](Index i) -> Vector { return fit.covariance.col(i); });
  }
  /// The sweep ignores the limits, so its fits of the neighbors are optimistic.
  ResidualFit fit_within_limits() {
    ResidualFit fit = sweep_.fit();
    if (!has_limits() || context_.projection.null_rss() == 0) return fit;
    const CoefficientDistribution unlimited = fit_least_squares();
    fit.rss_ratio += project_on_limits(unlimited, unlimited.mean).squared_distance /
                     context_.projection.null_rss();
    return fit;
  }
  // The posterior's mode within the limits.
  void apply_limits(Vector& coefficients) override {
    if (!has_limits()) return;
    if (context_.projection.null_rss() == 0) {
      const Refit& null_fit = context_.refitter.null_fit();
      coefficients = context_.problem.layout.scatter(null_fit.terms, null_fit.values);
      return;
    }
    const CoefficientDistribution fit = fit_least_squares();
    scatter(project_on_limits(fit, gather(coefficients, fit.terms)).point, fit.terms, coefficients);
  }

  ShrinkageMoments compute_shrinkage_moments() {
    const BayesFactor& factor = context_.factor;
    const GPosterior posterior = factor.compute_g_posterior(std::max<Index>(sweep_.fit().rank, 1),
                                                            approximate_statistic(sweep_.fit()));
    const double total = posterior.weights.sum();
    double mean_complement = 0;
    ShrinkageMoments moments;
    for (Index i = 0; i < posterior.g.size(); ++i) {
      const double weight = posterior.weights[i] / total;
      const double complement = 1 / (1 + posterior.g[i]);
      const double variance = factor.has_unknown_variance()
                                  ? context_.projection.null_rss() *
                                        (1 + posterior.g[i] * get_rss_ratio()) * complement /
                                        factor.residual_degrees_of_freedom()
                                  : context_.dispersion / context_.problem.weights.sample_size();
      mean_complement += weight * complement;
      moments.shrinkage_variance += weight * complement * complement;
      moments.variance += weight * variance;
      moments.shrunken_variance += weight * variance * (1 - complement);
    }
    moments.shrinkage = 1 - mean_complement;
    moments.shrinkage_variance -= mean_complement * mean_complement;
    return moments;
  }

  void on_columns_changed(const Indices& columns, bool is_entering) override {
    is_entering ? sweep_.add(columns) : sweep_.remove(columns);
  }
  void prefetch_columns(const Indices& columns) override {
    context_.projection.prefetch_gram_rows(columns);
  }
  [[nodiscard]] double get_rss_ratio() const {
    return std::clamp(sweep_.fit().rss_ratio, kMinRssRatio, 1.0);
  }
  [[gnu::noinline]] double evaluate_flip(Index j) {
    return look_up_evidence(sweep_.evaluate_flip(space().blocks[j].columns, !state().has(j)))[0];
  }
  double look_up_log_factor(const ResidualFit& fit) override { return look_up_evidence(fit)[0]; }
  simd::Doubles look_up_evidence(const ResidualFit& fit) {
    return table_->at(fit.rank, 1 + approximate_statistic(fit));
  }

  BayesFactorContext& context_;
  std::shared_ptr<FactorTable> table_;
  Sweep sweep_;
  /// Whether block j is candidate column j, for every j.
  bool is_block_column_ = true;
  /// Q of the null model, which exceeds 1 if a limit binds on a forced column.
  double null_rss_ratio_ = 1;
};

}  // namespace

ScorerFactory make_least_squares_scorers(BayesFactorContext& context, const ModelSpace& space) {
  const auto table = std::make_shared<FactorTable>(context.factor, space.column_limit);
  return [&context, &space, table] {
    return std::make_unique<LeastSquaresScorer>(context, space, table);
  };
}

}  // namespace riata
