#include "resample/cross_validation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "numeric/kernels.hpp"
#include "path/solver_choice.hpp"
#include "resample/held_out_set.hpp"

namespace riata {
namespace {

ChosenLambdas choose_lambdas(const Vector& loss, const Vector& standard_error) {
  // Losses within this relative difference tie, and the larger λ wins a tie.
  constexpr double kTieTolerance = 1e-12;
  const auto find_first_within = [&](double threshold) {
    const auto is_within = [&](double value) { return value <= threshold * (1 + kTieTolerance); };
    return std::ranges::find_if(loss, is_within) - loss.begin();
  };
  const Index best = std::min(find_first_within(loss.minCoeff()), loss.size() - 1);
  return {best, std::min(find_first_within(loss[best] + standard_error[best]), best)};
}

bool has_minimum_at_end(const CrossValidationCurve& curve) {
  const auto is_at_end = [&](ChosenLambdas chosen) {
    return chosen.min_index + 1 == curve.lambda.size();
  };
  return is_at_end(curve.chosen) || std::ranges::any_of(curve.repeats, is_at_end);
}

void concatenate(Vector& values, const Vector& suffix) {
  resize(values, values.size() + suffix.size());
  values.tail(suffix.size()) = suffix;
}

/// The weighted mean of the folds' losses, and its standard error.
std::pair<Vector, Vector> average_folds(const std::vector<const Vector*>& outputs) {
  check(outputs.size() >= 2, "TOO_FEW_ROWS",
        "Fewer than 2 folds could be scored. The measure auc needs both classes in a fold, and "
        "concordance an event, so use "
        "fewer folds or another measure.");
  const Index size = outputs[0]->size() - 1;
  double total_weight = 0;
  for (const Vector* output : outputs) total_weight += (*output)[0];
  Vector mean = Vector::Zero(size);
  Vector variance = mean;
  for (const Vector* output : outputs) axpy(output->tail(size), (*output)[0] / total_weight, mean);
  for (const Vector* output : outputs) {
    axpy((output->tail(size) - mean).cwiseAbs2(),
         (*output)[0] / total_weight / to_double(std::ssize(outputs) - 1), variance);
  }
  return {mean, variance.cwiseSqrt()};
}

}  // namespace

CrossValidation::CrossValidation(const Problem& problem, CrossValidationOptions options)
    : problem_(problem),
      options_(std::move(options)),
      folds_(problem, options_, FoldCaller::kSelect) {
  check_measure(problem.options.family, options_.measure);
  grid_ = make_grid_solver(problem)->make_default_grid({});
}

TaskResult CrossValidation::score_fold(Index task, const Vector& lambdas,
                                       const Progress& progress) const {
  // From this KKT tolerance, the refining Newton step makes the loss accurate to six digits.
  constexpr double kFoldTolerance = 1e-4;
  return run_task([&] {
    const Vector counts = folds_.get_held_out_counts(task);
    const Problem fold(problem_, folds_.counts() - counts, problem_.options.l1_ratio);
    HeldOutSet held_out(problem_, fold, counts);
    std::vector<double> output{held_out.total_weight()};
    const auto add_loss = [&](const Indices& terms, const Vector& values) {
      const std::optional<double> loss = held_out.compute_loss(options_.measure, terms, values);
      if (!loss) output[0] = 0;
      output.push_back(loss.value_or(0));
    };
    const double l1_fraction = std::max(fold.penalty->traits().l1_fraction, kMinL1Fraction);
    make_grid_solver(fold)->solve(
        {.required_lambdas = lambdas, .tolerance = kFoldTolerance * l1_fraction},
        {.on_coefficients = add_loss}, progress);
    return to_vector(output);
  });
}

TaskResult CrossValidation::run(Index task, const Progress& progress) const {
  return score_fold(task, grid_, progress);
}

CrossValidationCurve CrossValidation::summarize(const Vector& grid,
                                                const std::vector<TaskResult>& results) const {
  CrossValidationCurve curve{.lambda = grid,
                             .loss = Vector::Zero(grid.size()),
                             .standard_error = Vector::Zero(grid.size()),
                             .failures = collect_task_results(results, "folds").failures};
  for (Index repeat = 0; repeat < options_.repeat_count; ++repeat) {
    std::vector<const Vector*> outputs;
    for (const TaskResult& result :
         std::span(results).subspan(repeat * folds_.fold_count(), folds_.fold_count())) {
      if (result && (*result)[0] > 0) outputs.push_back(&*result);
    }
    const auto [mean, standard_error] = average_folds(outputs);
    curve.repeats.push_back(choose_lambdas(mean, standard_error));
    axpy(mean, 1 / to_double(options_.repeat_count), curve.loss);
    axpy(standard_error, 1 / to_double(options_.repeat_count), curve.standard_error);
  }
  curve.chosen = choose_lambdas(curve.loss, curve.standard_error);
  return curve;
}

CrossValidationCurve CrossValidation::merge(std::vector<TaskResult> results,
                                            const Progress& progress) const {
  Vector grid = grid_;
  for (int decade_count = 1;; decade_count *= 2) {
    CrossValidationCurve curve = summarize(grid, results);
    if (!has_minimum_at_end(curve)) return curve;
    const Vector extension = make_grid_extension(grid, decade_count);
    if (extension.size() == 0) return curve;
    concatenate(grid, extension);
    for (Index task = 0; task < task_count(); ++task) {
      TaskResult& result = results[task];
      if (!result) continue;
      const TaskResult extended = score_fold(task, extension, progress);
      if (extended) {
        concatenate(*result, extended->tail(extension.size()));
      } else {
        result = extended;
      }
    }
  }
}

// The lower bound is kMinLambdaRatio times the lasso's lambda_max, whatever the L1 fraction.
Vector CrossValidation::make_grid_extension(const Vector& grid, int decade_count) const {
  if (grid.size() < 2) return {};
  const double l1_fraction = std::max(problem_.penalty->traits().l1_fraction, kMinL1Fraction);
  const double last = grid[grid.size() - 1];
  const double bound =
      std::max(last * std::pow(10, -decade_count), kMinLambdaRatio * l1_fraction * grid[0]);
  const double log_step =
      std::log(grid_[grid_.size() - 1] / grid_[0]) / to_double(grid_.size() - 1);
  std::vector<double> extension;
  for (Index k = grid.size();; ++k) {
    const double lambda = grid[0] * std::exp(to_double(k) * log_step);
    if (lambda <= bound * (1 + kTightTolerance)) return to_vector(extension);
    extension.push_back(lambda);
  }
}

CrossValidationCurve CrossValidation::run_all(const Progress& progress) const {
  std::vector<TaskResult> results(task_count());
  for (Index task = 0; task < task_count(); ++task) results[task] = run(task, progress);
  return merge(std::move(results), progress);
}

}  // namespace riata
