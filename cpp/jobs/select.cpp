#include "jobs/select.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "criteria/compatibility.hpp"
#include "data/duplicates.hpp"
#include "jobs/bayes_factor_choice.hpp"
#include "jobs/diagnostics.hpp"
#include "jobs/dispersion.hpp"
#include "path/homotopy_solver.hpp"
#include "path/path_tail.hpp"
#include "path/solver_choice.hpp"

namespace riata {
namespace {

void check_criteria_options(const SelectOptions& options) {
  const CriteriaOptions& criteria = options.criteria;
  check_positive("dispersion", options.dispersion.value_or(1));
  check_positive("fbc.a", criteria.fbc_a);
  check_option(criteria.fbc_b > 0, "fbc.b", criteria.fbc_b, "above 0");
  check_positive("fbc.alpha", criteria.fbc_alpha);
  check_positive("fbc.beta", criteria.fbc_beta.value_or(1));
  check_positive("fbc.r", criteria.fbc_r);
  check_non_negative("cmlGamma", criteria.cml_gamma);
  check_non_negative("ebicGamma", criteria.ebic_gamma);
}

/// The steps of one call of select.
class Selector {
 public:
  Selector(const Problem& problem, const SelectOptions& options, const Progress& progress)
      : problem_(problem),
        options_(options),
        progress_(progress),
        solver_(make_model_path_solver(problem)),
        homotopy_(solver_->as_homotopy()),
        forced_count_(solver_->unpenalized_count() - problem.layout.intercept_count),
        dimensions_(compute_dimensions(problem, forced_count_)) {}

  Selection run(std::optional<CrossValidationCurve> cv) {
    if (!cv && (should_compute(kCvMinCriterion) || should_compute(kCvOneStandardErrorCriterion)))
      cv = CrossValidation(problem_, *options_.cv).run_all(make_cancellation_check(progress_));
    result_.cv = std::move(cv);
    solve_path();
    result_.diagnostics = diagnose_path(problem_, path_);

    if (!visits_every_knot(problem_)) {
      result_.diagnostics.push_back(
          {"GRID_PATH",
           "The path has too many knots to visit each, so the criteria choose from a grid of λ, "
           "and a model between its points is interpolated linearly."});
    }

    const Dispersion dispersion = compute_dispersion();
    result_.dispersion = dispersion.value;
    const CriterionContext context{.sample_size = problem_.weights.sample_size(),
                                   .informative_size = problem_.count_informative_observations(),
                                   .candidate_count = to_double(problem_.layout.candidate_count()),
                                   .forced_count = to_double(forced_count_),
                                   .dispersion = dispersion.value,
                                   .options = options_.criteria,
                                   .predictor_count = to_double(problem_.layout.predictor_count)};
    choose_by_information_criteria(context);
    if (dispersion.is_exact_fit) report_exact_fit();
    analyze_evidence();
    if (options_.keeps_path) diagnose_termination();
    if (result_.cv) choose_by_cross_validation(*result_.cv);

    if (options_.keeps_path) {
      diagnose_duplicates(problem_.design, problem_.layout.candidates, result_.diagnostics);
      result_.path = std::move(path_);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool should_compute(std::string_view criterion) const {
    const auto& requested = options_.requested_criteria;
    // Without the homotopy's factor, each log-determinant costs O(k³).
    constexpr Index kMaxDefaultCmlSize = 500;
    if (criterion == "cml" && homotopy_ == nullptr && dimensions_.size_limit > kMaxDefaultCmlSize &&
        !std::ranges::contains(options_.required_criteria, criterion))
      return false;
    return (requested.empty() || std::ranges::contains(requested, criterion)) &&
           !find_unsupported_reason(problem_, criterion, options_.cv.has_value());
  }

  void solve_path() {
    // For knots whose scores are not returned, as in a resample. Each digit costs a Newton step.
    constexpr double kUnscoredTolerance = kKktTolerance / 1000;
    const FamilyTraits& family = problem_.family->traits();
    const bool estimates_dispersion =
        !options_.dispersion && family.dispersion_range.first < family.dispersion_range.second;
    PathOptions options{
        .lists_models = true,
        .size_limit = dimensions_.size_limit,
        .interpolates = options_.keeps_path,
        .needs_exact_hessian =
            (dimensions_.is_wide && estimates_dispersion) || should_compute("cml"),
        .needs_log_determinant = should_compute("cml"),
        .needs_refit_residual = estimates_dispersion || should_compute(kBayesFactorCriterion)};
    if (homotopy_ != nullptr && !options_.keeps_path && !family.has_quadratic_loss)
      options.tolerance = kUnscoredTolerance;
    if (result_.cv) {
      options.required_lambdas = result_.cv->lambda;
    } else if (homotopy_ != nullptr && !problem_.penalty->traits().is_piecewise_linear) {
      // The degrees of freedom then vary between knots, so the grid supplies further models.
      options.required_lambdas = solver_->make_default_grid(progress_);
    }
    path_ = solver_->record(options, progress_);
    if (options_.keeps_path)
      path_.tail =
          solve_path_tail(problem_, path_.points[0].lambda, make_cancellation_check(progress_));
  }

  [[nodiscard]] Dispersion compute_dispersion() const {
    if (options_.dispersion) return {*options_.dispersion};
    if (problem_.penalty->traits().is_lasso)
      return estimate_dispersion(problem_, dimensions_, path_);
    return {estimate_lasso_dispersion(problem_, dimensions_, make_cancellation_check(progress_))};
  }

  void choose_by_information_criteria(const CriterionContext& context) {
    const std::optional<ModelStatistics> cml_model = homotopy_ != nullptr && should_compute("cml")
                                                         ? insert_cml_stationary_point(context)
                                                         : std::nullopt;
    for (const Criterion& criterion : kCriteria) {
      if (!should_compute(criterion.name)) continue;
      std::vector<ModelStatistics> models = path_.models;
      if (criterion.score == cml && cml_model) models.push_back(*cml_model);
      Vector scores = Vector::Constant(std::ssize(path_.points), kInfinity);
      for (Index i = 0; const ModelStatistics& model : models) {
        if (++i % 64 == 0) progress_(0, 1);
        scores[model.point_index] = criterion.score(model, context);
      }
      // The larger λ wins a tie.
      add_choice(criterion.name, scores, std::ranges::min_element(scores) - scores.begin());
    }
  }

  /// CML tends to +∞ as λ → 0, so it could never choose the last model. Its minimum in the last
  /// segment, where λ = kφ / (n P(b)), is found by fixed-point iteration and added to the path.
  std::optional<ModelStatistics> insert_cml_stationary_point(const CriterionContext& context) {
    constexpr int kMaxIterations = 200;
    constexpr double kLambdaTolerance = 1e-10;
    if (path_.summary.termination != PathTermination::kMinLambda || path_.models.size() < 2)
      return std::nullopt;
    ModelStatistics& last_model = path_.models.back();
    const double last_knot = path_.models[path_.models.size() - 2].lambda;
    ActiveSetSolver& solver = homotopy_->active_set_solver();
    const ActiveSet& active = solver.active();
    double lambda = last_model.lambda;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      const double penalty = solver.penalty().compute_value(active.view(active.values()));
      const double next = last_model.size * context.dispersion / (context.sample_size * penalty);
      if (!(next > last_model.lambda && next < last_knot)) return std::nullopt;
      if (std::abs(next - lambda) <= kLambdaTolerance * lambda) break;
      lambda = next;
      solver.newton().minimize(lambda, kTightTolerance, AtZero::kCross);
    }

    auto [point, model] = homotopy_->solve_in_last_segment(lambda);
    const auto position = std::ranges::find_if(
        path_.points, [&](const PathPoint& other) { return other.lambda < lambda; });
    model.point_index = position - path_.points.begin();
    path_.points.insert(position, std::move(point));
    ++last_model.point_index;
    return model;
  }

  void report_exact_fit() {
    const PathPoint& last_point = path_.points[path_.models.back().point_index];
    Choice fit{.terms = last_point.terms, .values = last_point.values};
    if (homotopy_ != nullptr) {
      fit = solve_exact_fit();
      for (Choice& choice : result_.choices)
        choice = {choice.criterion, choice.scores, 0, fit.terms, fit.values};
    }
    Indices columns;
    for (Index i = problem_.layout.intercept_count; i < fit.values.size(); ++i) {
      if (fit.values[i] != 0) columns.push_back(fit.terms[i]);
    }
    std::ranges::sort(columns);
    result_.diagnostics.push_back(make_exact_fit_diagnostic(columns));
  }

  /// The exact fit is the lasso's limit as λ → 0, without the terms that vanish with λ.
  Choice solve_exact_fit() {
    constexpr double kMinRelativeCoefficient = 1e-8;
    ActiveSetSolver& solver = homotopy_->active_set_solver();
    ActiveSet& active = solver.active();
    solver.newton().minimize(0, 0, AtZero::kCross);
    const double threshold = kMinRelativeCoefficient * active.values().lpNorm<Eigen::Infinity>();
    for (Index i = active.size() - 1; i >= active.unpenalized_count(); --i) {
      if (std::abs(active.values()[i]) <= threshold) active.remove(i);
    }
    active.set_coefficients(active.values());
    solver.newton().minimize(0, 0, AtZero::kCross);
    return {.terms = active.terms(),
            .values = compute_raw_coefficients(problem_, active.terms(), active.values())};
  }

  /// Reports the information criteria that chose the last model of a truncated path.
  void diagnose_termination() {
    const PathTermination termination = path_.summary.termination;
    std::string names;
    for (const Choice& choice : result_.choices) {
      if (choice.lambda == path_.models.back().lambda && choice.criterion != kBayesFactorCriterion)
        names += (names.empty() ? "" : ", ") + choice.criterion;
    }
    if (names.empty() || termination == PathTermination::kMinLambda) return;
    const std::string reason = termination == PathTermination::kSizeLimit
                                   ? "one more term would use half of the rows"
                                   : "the fit is almost perfect";
    result_.diagnostics.push_back(
        {"PATH_END_CHOSEN", "The path stops where " + reason + ", and that end was chosen by " +
                                names + ". With more rows the chosen model might be larger."});
  }

  /// The search also finds the outliers and the dependence, so it may run without its criterion.
  void analyze_evidence() {
    const bool is_criterion = should_compute(kBayesFactorCriterion);
    const bool checks_rows =
        (options_.evidence.finds_outliers && problem_.family->traits().has_outliers) ||
        !problem_.options.row_groups.empty();
    if (!is_criterion && !(checks_rows && options_.keeps_path)) return;
    BayesFactorChoice choice = choose_by_bayes_factor(
        problem_, is_criterion ? &path_ : nullptr,
        {options_.evidence, dimensions_, result_.dispersion, options_.keeps_path},
        make_cancellation_check(progress_));
    result_.evidence = std::move(choice.report);
    if (!is_criterion) {
      result_.evidence.derived_terms.clear();
      return;
    }
    const Vector& coefficients = result_.evidence.coefficients;
    Indices terms = problem_.layout.unpenalized;
    for (const Index j : problem_.layout.candidates) {
      if (coefficients[j] != 0) terms.push_back(j);
    }
    result_.choices.insert(result_.choices.begin(),
                           {kBayesFactorCriterion, choice.scores,
                            path_.points[choice.start_index].lambda, terms, coefficients(terms)});
    std::ranges::copy(result_.evidence.diagnostics, std::back_inserter(result_.diagnostics));
  }

  void choose_by_cross_validation(const CrossValidationCurve& cv) {
    // The path contains the grid.
    Indices point_indices;
    for (Index i = 0; const double lambda : cv.lambda) {
      while (i + 1 < std::ssize(path_.points) && path_.points[i].lambda > lambda) ++i;
      point_indices.push_back(i);
    }
    const auto choose = [&](const char* criterion, const Vector& grid_scores, Index grid_index) {
      if (!should_compute(criterion)) return;
      Vector scores = Vector::Constant(std::ssize(path_.points), kInfinity);
      scores(point_indices) = grid_scores;
      add_choice(criterion, scores, point_indices[grid_index]);
    };
    const auto [min_index, one_standard_error_index] = cv.chosen;
    choose(kCvMinCriterion, cv.loss, min_index);
    // All losses within one standard error of the minimum tie, and the larger λ wins a tie.
    choose(kCvOneStandardErrorCriterion,
           cv.loss.cwiseMax(cv.loss[min_index] + cv.standard_error[min_index]),
           one_standard_error_index);
    if (cv.failures) result_.diagnostics.push_back(*cv.failures);
  }

  void add_choice(std::string_view criterion, const Vector& scores, Index point_index) {
    const PathPoint& point = path_.points[point_index];
    result_.choices.push_back(
        {std::string(criterion), scores, point.lambda, point.terms, point.values});
  }

  const Problem& problem_;
  const SelectOptions& options_;
  const Progress& progress_;
  std::unique_ptr<ModelPathSolver> solver_;
  /// The same solver, or null.
  HomotopySolver* homotopy_;
  /// The linearly independent forced columns.
  Index forced_count_;
  ProblemDimensions dimensions_;
  Path path_;
  Selection result_;
};

}  // namespace

void check_selection(const Problem& problem, const SelectOptions& options) {
  check_criteria_options(options);
  check_has_columns(problem);
  for (const std::string& name : options.required_criteria) {
    if (const auto reason = find_unsupported_reason(problem, name, options.cv.has_value()))
      throw Error({"INVALID_OPTION", "The criterion " + name + " " + std::string(*reason)});
  }
}

Selection select(const Problem& problem, const SelectOptions& options, const Progress& progress,
                 std::optional<CrossValidationCurve> cv) {
  check_selection(problem, options);
  return Selector(problem, options, progress).run(std::move(cv));
}

}  // namespace riata
