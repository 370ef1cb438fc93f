#include <utility>

#include "jobs/count_intervals.hpp"
#include "jobs/model_fit.hpp"
#include "numeric/distributions.hpp"
#include "resample/folds.hpp"
#include "wasm/jobs.hpp"
#include "wasm/requests.hpp"

namespace riata::wasm {
namespace {

val held_out_counts_to_js(const Vector& counts) {
  Indices rows = make_index_range(counts.size());
  std::erase_if(rows, [&](Index row) { return counts[row] == 0; });
  return to_object({{"rows", to_array(rows)}, {"counts", to_array(Vector(counts(rows)))}});
}

}  // namespace

Job open_folds(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  const FoldOptions options = read_folds(request);
  return {.merge = [=](const auto& /*results*/, const Progress& progress) {
    const Folds folds(*problem, options, FoldCaller::kValidate);
    const val tasks = to_list(make_index_range(folds.task_count()), [&](Index task) {
      progress(0, 1);
      return held_out_counts_to_js(folds.get_held_out_counts(task));
    });
    return to_object({{"foldCount", val(folds.fold_count())}, {"tasks", tasks}});
  }};
}

Job open_model_fit(RawMatrix&& matrix, const val& request) {
  const auto problem = open_problem(std::move(matrix), request);
  const EvidenceOptions options = read_evidence(request);
  return {.merge = [=](const auto& /*results*/, const Progress& progress) {
    progress(0, 1);
    const ModelFit fit = fit_model(*problem, options.groups, options.is_classical);
    return to_object({{"terms", to_array(fit.terms)},
                      {"values", to_array(fit.values)},
                      {"covariance", to_array(fit.covariance)},
                      {"degreesOfFreedom", val(fit.degrees_of_freedom)},
                      {"divergence", to_array(fit.divergence)},
                      {"theta", theta_to_js(*problem)},
                      {"pValues", to_array(fit.p_values)},
                      {"deviance", val(fit.deviance)},
                      {"dispersion", val(fit.dispersion)},
                      {"diagnostics", diagnostics_to_js(*problem, fit.diagnostics)}});
  }};
}

Job open_t_tests(RawMatrix&& /*matrix*/, const val& request) {
  const auto level = request["level"].as<double>();
  const auto degrees_of_freedom = request["degreesOfFreedom"].as<double>();
  Vector statistics;
  read(request["statistics"], statistics);
  return {.merge = [=](const auto& /*results*/, const Progress& /*progress*/) {
    Vector p_values = statistics;
    for (double& value : p_values) value = compute_f_tail(value * value, 1, degrees_of_freedom);
    return to_object({{"pValues", to_array(p_values)},
                      {"criticalValue", val(compute_critical_value(level, degrees_of_freedom))}});
  }};
}

Job open_count_intervals(RawMatrix&& /*matrix*/, const val& request) {
  const auto level = request["level"].as<double>();
  CountDistribution distribution;
  Vector limits;
  read(request["dispersion"], distribution.dispersion);
  read(request["theta"], distribution.theta);
  read(request["limits"], limits);
  return {.merge = [=](const auto& /*results*/, const Progress& progress) {
    return to_array(compute_count_intervals(limits, level, distribution, progress));
  }};
}

}  // namespace riata::wasm
