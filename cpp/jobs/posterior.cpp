#include "jobs/posterior.hpp"

#include <cmath>

#include "bayes/enumeration/enumeration.hpp"
#include "bayes/singular_block.hpp"
#include "jobs/diagnostics.hpp"

namespace riata {
namespace {

/// The steps of one call of compute_posterior.
class PosteriorJob {
 public:
  PosteriorJob(const Problem& problem, const PosteriorOptions& options, const Progress& progress)
      : options_(options),
        progress_(progress),
        prepared_(problem, options, progress),
        analysis_(prepared_.analysis),
        context_(analysis_.context()),
        space_(analysis_.space()) {}

  Posterior run() {
    result_.report.outlier_rows = find_model_outliers(analysis_, analysis_.best_model());
    if (!result_.report.outlier_rows.empty()) return std::move(result_);
    sum_regular_models();
    result_.report = make_report(analysis_, result_.regular.coefficients, nullptr);
    result_.report.diagnostics = prepared_.diagnostics;
    summarize_regular_models();
    add_singular_models();
    diagnose_convergence();
    diagnose_mode();
    return std::move(result_);
  }

 private:
  /// About the time that the sampler would take, with a preference for an exact result.
  [[nodiscard]] double get_max_auto_seconds() const {
    constexpr double kSampledRefitCount = 1025;
    if (!context_.is_least_squares)
      return std::max(0.25, estimate_refit_seconds(context_, space_, kSampledRefitCount));
    if (space_.source_variable_count > 25) return 0.05;
    return space_.is_flat() ? 5 : 1.5;
  }

  [[nodiscard]] bool should_enumerate(double model_count) const {
    constexpr double kMaxSeconds = 900;
    const double seconds = context_.is_least_squares
                               ? estimate_least_squares_seconds(space_, model_count)
                               : estimate_refit_seconds(context_, space_, model_count);
    if (options_.method == "auto") return seconds < get_max_auto_seconds();
    if (options_.method == "exact" && !(seconds < kMaxSeconds)) {
      throw Error({"TOO_MANY_MODELS",
                   "method: \"exact\" would enumerate " + format_number(model_count) +
                       " models of " + format_number(to_double(space_.source_variable_count)) +
                       " variables in an estimated " + format_number(std::round(seconds)) +
                       " s; the limit is 900 s. Use method: \"auto\" or \"gibbs\", or reduce x."});
    }
    return options_.method == "exact";
  }

  // The posterior may favor blocks that the search did not, so those are charged too.
  void sum_regular_models() {
    constexpr int kMaxRuns = 3;
    const double model_count = bound_model_count(space_);
    result_.is_exact = space_.source_variable_count == 0 || should_enumerate(model_count);
    const auto enumerate = context_.is_least_squares ? enumerate_least_squares : enumerate_refits;
    for (int run = 1;; ++run) {
      const EnumerationPlan plan{model_count,
                                 analysis_.visit(analysis_.best_model()).compute_log_weight()};
      result_.regular = result_.is_exact
                            ? enumerate(context_, space_, plan, progress_)
                            : sample_posterior(context_, space_,
                                               prepared_.get_sampler_options(options_), progress_);
      if (run == kMaxRuns ||
          !analysis_.charge_model(result_.regular.mode, list_probable_additions()))
        break;
    }
  }

  [[nodiscard]] Indices list_probable_additions() const {
    Indices blocks;
    for (Index v = 0; const Variable& variable : space_.variables) {
      if (result_.regular.inclusion[v++] > 0.75 && variable.block_count == 1)
        blocks.push_back(variable.first_block);
    }
    return sorted_difference(blocks, result_.regular.mode);
  }

  void summarize_regular_models() {
    RegularPosterior& regular = result_.regular;
    const Index count = space_.source_variable_count;
    regular.inclusion = regular.inclusion.cwiseMin(1);
    result_.derived_inclusion = regular.inclusion.tail(space_.variable_count() - count);
    resize(regular.inclusion, count);
    resize(regular.standard_error, count);
    for (Index v = 0; v < count; ++v) result_.variables.push_back(space_.variables[v].group);
    result_.costs.resize(space_.block_count());
    for (Index b = 0; const Block& block : space_.blocks) result_.costs[b++] = block.cost;
    result_.log_factors.resize(std::ssize(regular.top));
    for (Index i = 0; const WeightedModel& model : regular.top)
      result_.log_factors[i++] = model.log_weight - space_.compute_log_set_prior(model.variables);
    result_.credible_sets = find_credible_sets(regular.sample, regular.inclusion);
  }

  /// The full model's, which is 0 unless rows repeat.
  double compute_singular_log_factor() {
    Vector residual;
    const auto [rss_ratio, rank] =
        context_.projection.fit(make_index_range(context_.projection.size()), residual);
    return context_.factor(rank, context_.factor.compute_statistic(rss_ratio)).log_factor;
  }

  void add_singular_models() {
    const RegularPosterior& regular = result_.regular;
    const SingularBlock block = count_singular_block(space_, prepared_.has_singular_factor);
    const bool has_block = prepared_.has_singular_factor && block.log_mass > -kInfinity;
    const double log_factor = has_block ? compute_singular_log_factor() : -kInfinity;
    result_.log_evidence = log_add_exp(regular.log_total, log_factor + block.log_mass);
    const double probability = std::exp(log_factor + block.log_mass - result_.log_evidence);
    result_.singular_probability = probability;
    result_.singular_error =
        std::min(probability * (1 - probability) * std::min(regular.log_total_error, 1e300), 1.0);
    result_.log_mean_factor = regular.log_total - block.log_regular_mass;
    result_.inclusion = (1 - probability) * regular.inclusion + probability * block.inclusion;
    result_.dimension = (1 - probability) * regular.dimension + probability * block.dimension;
    const WeightedModel singular{block.max_prior_model.variables,
                                 block.max_prior_model.log_weight + log_factor};
    result_.best = singular.log_weight > regular.top[0].log_weight + kLogWeightTolerance
                       ? singular
                       : regular.top[0];

    if (probability > 0.5) {
      add_diagnostic("TOO_FEW_ROWS",
                     "There are too few rows for this many candidates: models too large for the "
                     "data to judge hold " +
                         format_number(probability) + " of the probability.");
    }
    if (block.log_mass > -kInfinity && !has_block) {
      add_diagnostic("SIZE_LIMIT", "With so few rows for the candidates, only models of at most " +
                                       format_number(to_double(space_.column_limit)) +
                                       " terms were considered.");
    }
    if (options_.model_prior == kUniform.name &&
        to_double(space_.source_variable_count) >=
            2 * context_.factor.residual_degrees_of_freedom()) {
      add_diagnostic("UNIFORM_PRIOR",
                     "With this many candidates the uniform prior puts most of its weight on "
                     "models too large to fit. The scott-berger prior does not.");
    }
  }

  void diagnose_convergence() {
    const RegularPosterior& regular = result_.regular;
    if (regular.converged) return;
    const std::string reason =
        std::isfinite(regular.log_total_error) || !space_.is_flat()
            ? ""
            : " No model was visited by two chains, so the probabilities of single models "
              "are upper bounds.";
    add_diagnostic(
        "NOT_CONVERGED",
        "The sampler has not converged after " + format_number(to_double(regular.sweep_count)) +
            " sweeps of each chain. The largest standard error of an inclusion probability is " +
            format_number(std::round(1e4 * regular.standard_error.maxCoeff()) / 1e4) + "." +
            reason + " For a longer run, give the option sweeps.");
  }

  void diagnose_mode() {
    const Indices& mode = result_.regular.mode;
    std::vector<Diagnostic>& diagnostics = result_.report.diagnostics;
    Scorer& scorer = analysis_.visit(mode);
    const CoefficientDistribution distribution = scorer.compute_distribution();
    Indices columns = gather(context_.candidates(), space_.get_columns(mode));
    result_.dispersion = context_.dispersion;
    if (prepared_.has_singular_factor) {
      const ResidualFit fit = scorer.get_sweep().fit();
      result_.dispersion = std::max(fit.rss_ratio, 0.0) * context_.projection.null_rss() *
                           context_.problem.weights.sample_size() *
                           analysis_.compute_noise_factor() /
                           (context_.factor.residual_degrees_of_freedom() - to_double(fit.rank));
      if (fit.rss_ratio <= kMinRssRatio)
        diagnostics.push_back(make_exact_fit_diagnostic(get_source_columns(analysis_, columns)));
    }
    if (const Indices aliased = sorted_difference(columns, distribution.terms); !aliased.empty()) {
      diagnostics.push_back({"ALIASED_TERM",
                             "In the best model, {columns} are linear functions of the other "
                             "terms, and so add no rank.",
                             get_source_columns(analysis_, aliased)});
    }
    if (const auto separation = find_model_separation(analysis_, mode))
      diagnostics.push_back(make_separation_diagnostic(*separation));
    Indices probable = mode;
    std::erase_if(probable, [&](Index block) {
      const Index derived_index = space_.blocks[block].variable - space_.source_variable_count;
      return derived_index >= 0 && result_.derived_inclusion[derived_index] < 0.5;
    });
    add_model_diagnostics(analysis_, probable, result_.report);
  }

  void add_diagnostic(const char* code, std::string message) {
    result_.report.diagnostics.push_back({code, std::move(message)});
  }

  const PosteriorOptions& options_;
  const Progress& progress_;
  PosteriorProblem prepared_;
  EvidenceAnalysis& analysis_;
  BayesFactorContext& context_;
  const ModelSpace& space_;
  Posterior result_;
};

}  // namespace

Posterior compute_posterior(const Problem& problem, const PosteriorOptions& options,
                            const Progress& progress) {
  return PosteriorJob(problem, options, progress).run();
}

}  // namespace riata
