#include <cmath>
#include <utility>

#include "jobs/intervals.hpp"
#include "jobs/posterior.hpp"
#include "wasm/jobs.hpp"
#include "wasm/requests.hpp"

namespace riata::wasm {
namespace {

PosteriorOptions read_posterior(const val& request) {
  PosteriorOptions options{.evidence = read_evidence(request)};
  read(request["prior"], options.prior);
  read(request["modelPrior"], options.model_prior);
  read(request["alpha"], options.beta.alpha);
  read(request["beta"], options.beta.beta);
  read(request["dispersion"], options.dispersion);
  read(request["method"], options.method);
  read(request["seed"], options.sampler.seed);
  read(request["chains"], options.sampler.chains);
  read(request["sweeps"], options.sampler.sweeps);
  return options;
}

val credible_set_to_js(const CredibleSet& set) {
  return to_object({{"variables", to_array(set.variables)}, {"probability", val(set.probability)}});
}

val posterior_to_js(const Problem& problem, const Posterior& result) {
  const val evidence = evidence_to_js(result.report);
  if (!result.report.outlier_rows.empty()) return to_object({{"evidence", evidence}});
  const RegularPosterior& regular = result.regular;
  const auto model_to_js = [&](const WeightedModel& model) {
    return to_object({{"variables", to_array(model.variables)},
                      {"probability", val(std::exp(model.log_weight - result.log_evidence))}});
  };
  const val sample = to_object({{"offsets", to_array(regular.sample.offsets())},
                                {"variables", to_array(regular.sample.variables())},
                                {"weights", to_array(regular.sample.weights())}});
  return to_object({{"variables", to_array(result.variables)},
                    {"isExact", val(result.is_exact)},
                    {"dispersion", val(result.dispersion)},
                    {"converged", val(regular.converged)},
                    {"sweeps", val(regular.sweep_count)},
                    {"inclusion", to_array(result.inclusion)},
                    {"regularInclusion", to_array(regular.inclusion)},
                    {"derivedInclusion", to_array(result.derived_inclusion)},
                    {"standardError", to_array(regular.standard_error)},
                    {"dimension", to_array(result.dimension)},
                    {"singularProbability", val(result.singular_probability)},
                    {"singularError", val(result.singular_error)},
                    {"logC", val(result.log_mean_factor)},
                    {"best", model_to_js(result.best)},
                    {"models", to_list(regular.top, model_to_js)},
                    {"logFactors", to_array(result.log_factors)},
                    {"credibleSets", to_list(result.credible_sets, credible_set_to_js)},
                    {"sample", sample},
                    {"costs", to_array(result.costs)},
                    {"coefficients", to_array(result.report.coefficients)},
                    {"evidence", evidence},
                    {"theta", theta_to_js(problem)},
                    {"diagnostics", diagnostics_to_js(problem, result.report.diagnostics)}});
}

}  // namespace

Job open_posterior(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  const PosteriorOptions options = read_posterior(request);
  return {.merge = [=](const auto& /*results*/, const Progress& progress) {
    return posterior_to_js(*problem, compute_posterior(*problem, options, progress));
  }};
}

Job open_intervals(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  const PosteriorOptions options = read_posterior(request);
  IntervalRequest intervals;
  read(request["level"], intervals.level);
  read(request["rowPointers"], intervals.row_pointers);
  read(request["terms"], intervals.terms);
  read(request["values"], intervals.values);
  read(request["addsNoise"], intervals.adds_noise);
  read(request["costs"], intervals.costs);
  return {.merge = [=, intervals = std::move(intervals)](const auto& /*results*/,
                                                         const Progress& progress) {
    return to_array(compute_intervals(*problem, options, intervals, progress));
  }};
}

}  // namespace riata::wasm
