#include "jobs/dispersion.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "jobs/diagnostics.hpp"
#include "numeric/cholesky.hpp"
#include "numeric/special.hpp"
#include "path/solver_choice.hpp"

namespace riata {
namespace {

/// The rank that the candidates add to the unpenalized columns, counted up to `max_rank`.
Index compute_candidate_rank(const Problem& problem, Index max_rank) {
  constexpr Index kBatchSize = 32;
  const CoefficientLayout& layout = problem.layout;
  Cholesky factor(max_rank + std::ssize(layout.unpenalized) + kBatchSize);
  Indices basis;
  const auto extend = [&](std::span<const Index> batch) {
    Indices terms = basis;
    terms.insert(terms.end(), batch.begin(), batch.end());
    const auto fill = [&](std::span<double* const> rows) {
      problem.design.add_gram_rows(terms, problem.design_weights(), Precision::kFloat64, rows);
    };
    for (const Index i : factor.append(std::ssize(batch), fill, IfDependent::kReject)) {
      basis.push_back(batch[i]);
    }
  };
  extend(layout.unpenalized);
  const Index fixed_rank = factor.size();
  std::span<const Index> remaining = layout.candidates;
  while (!remaining.empty() && factor.size() - fixed_rank < max_rank) {
    const Index count = std::min(kBatchSize, std::ssize(remaining));
    extend(remaining.first(count));
    remaining = remaining.subspan(count);
  }
  return factor.size() - fixed_rank;
}

}  // namespace

ProblemDimensions compute_dimensions(const Problem& problem, Index forced_count) {
  // Beyond this, the candidates are assumed to be linearly independent.
  constexpr double kMaxComputedRank = 2000;
  constexpr double kMinDispersionRowCount = 10;
  const double observation_count =
      problem.count_informative_observations() - to_double(forced_count);
  const double n =
      std::min(problem.weights.effective_row_count() - to_double(forced_count), observation_count);
  check_sample_size(problem, forced_count + 2);
  const Index terms = std::ssize(problem.layout.candidates);
  // The smallest with n − rank − 1 < n/4.
  const double wide_rank = std::max(std::floor(0.75 * n - 1) + 1, 0.0);
  const bool is_wide = static_cast<double>(terms) >= wide_rank &&
                       (wide_rank > kMaxComputedRank ||
                        compute_candidate_rank(problem, static_cast<Index>(wide_rank)) >=
                            static_cast<Index>(wide_rank));
  // A small table of binomial counts is often saturated. Its trials are then taken as independent.
  if ((is_wide || n < 2) && n < kMinDispersionRowCount && observation_count > 2 * std::max(n, 1.0))
    return {observation_count, false, terms};
  return {n, is_wide, is_wide ? static_cast<Index>(n / 2) - 1 : terms};
}

Dispersion estimate_dispersion(const Problem& problem, const ProblemDimensions& dimensions,
                               const Path& path) {
  constexpr double kExactFitTolerance = 1e-20;
  const auto [min_dispersion, max_dispersion] = problem.family->traits().dispersion_range;
  const double n = problem.weights.sample_size();
  const auto terms = static_cast<double>(problem.layout.candidates.size());
  // Forced terms may explain nearly everything, so exactness is relative to the response itself.
  const double total =
      n * problem.family->compute_mean_deviance(Vector::Zero(problem.design.row_count()));
  const double negligible = kExactFitTolerance * total;
  const auto get_residual = [&](const ModelStatistics& model) {
    return std::max(model.refit_residual, negligible);
  };
  const auto compute_pilot_score = [&](const ModelStatistics& model) {
    const double row_count = problem.weights.effective_row_count();
    return row_count * std::log(get_residual(model)) + model.size * std::log(row_count) +
           2 * log_choose(terms, model.size);
  };
  const ModelStatistics& pilot =
      dimensions.is_wide ? *std::ranges::min_element(path.models, {}, compute_pilot_score)
                         : path.models.back();
  const double estimate =
      get_residual(pilot) / (dimensions.residual_degrees_of_freedom - pilot.size - 1);
  return {std::clamp(estimate, min_dispersion, max_dispersion),
          min_dispersion == 0 && pilot.refit_residual <= negligible};
}

double estimate_lasso_dispersion(const Problem& problem, const ProblemDimensions& dimensions,
                                 const Progress& progress) {
  const auto [min_dispersion, max_dispersion] = problem.family->traits().dispersion_range;
  if (min_dispersion == max_dispersion) return min_dispersion;
  ProblemOptions options = problem.options;
  options.l1_ratio = 1;
  options.penalty_groups = {};
  options.limits = {};
  const Problem lasso(problem, std::move(options));
  const Path path = make_model_path_solver(lasso)->record({.lists_models = true,
                                                           .size_limit = dimensions.size_limit,
                                                           .interpolates = false,
                                                           .needs_log_determinant = false},
                                                          progress);
  return estimate_dispersion(lasso, dimensions, path).value;
}

}  // namespace riata
