#include "path/homotopy_solver.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/kernels.hpp"
#include "path/model_statistics.hpp"

namespace riata {
namespace {

/// b and db/dλ at `lambda`, by cubic Hermite interpolation between the start of `segment` and the
/// point (end_lambda, end_values, end_slopes).
std::pair<Vector, Vector> interpolate_hermite(const Segment& segment, double end_lambda,
                                              const Vector& end_values, const Vector& end_slopes,
                                              double lambda) {
  const double width = segment.lambda() - end_lambda;
  const double t = (lambda - end_lambda) / width;
  const Vector chord = (segment.values() - end_values) / width;
  const auto combine = [&](double chord_weight, double end_weight, double start_weight) {
    Vector sum = chord_weight * chord;
    axpy(end_slopes, end_weight, sum);
    axpy(segment.slopes(), start_weight, sum);
    return sum;
  };
  Vector values = end_values;
  axpy(combine(t * (3 - 2 * t), (1 - t) * (1 - t), t * (t - 1)), t * width, values);
  return {values, combine(6 * t * (1 - t), (1 - t) * (1 - 3 * t), t * (3 * t - 2))};
}

}  // namespace

HomotopySolver::HomotopySolver(const Problem& problem)
    : problem_(problem),
      solver_(problem.design, *problem.family, *problem.penalty),
      is_linear_(solver_.newton().is_quadratic()),
      min_lambda_(kMinLambdaRatio * solver_.lambda_max()),
      max_relative_step_(is_linear_ ? 1 : 0.1) {}

Vector HomotopySolver::make_default_grid(const Progress& /*progress*/) {
  return make_log_grid(solver_.lambda_max(), get_grid_ratio(problem_.design));
}

PathTermination HomotopySolver::run(const PathOptions& options, const Progress& progress) {
  constexpr Index kProgressTotal = 100;
  options_ = options;
  tolerance_ = options.tolerance.value_or(kTightTolerance);
  // A required λ that equals min_lambda_ up to roundoff replaces it.
  for (const double lambda : options.required_lambdas) {
    if (std::abs(lambda - min_lambda_) < kTightTolerance * lambda) min_lambda_ = lambda;
  }
  initial_lambda_ = solver_.null_lambda();
  if (initial_lambda_ == kInfinity) {
    initial_lambda_ = solver_.lambda_max();
    solver_.solve(initial_lambda_, kTightTolerance);
  }

  const ActiveSet& active = solver_.active();
  Indices terms_above = active.terms();
  SegmentEndpoint endpoint = evaluate_endpoint(initial_lambda_, false);
  while (true) {
    const double lambda = endpoint.lambda;
    remove_zero_coefficients(lambda);
    const Indices nonzero_terms = active.terms();
    emit_coefficients(nonzero_terms, active.values());
    PathPoint point = make_path_point(problem_, solver_, lambda, endpoint.status);
    std::optional<ModelStatistics> model;
    if (!termination_) {
      model = compute_model_statistics(problem_, solver_, point);
      model->point_index = point_count();
    }

    std::optional<Segment> segment;
    if (lambda > min_lambda_ || has_required_lambda_below(lambda))
      segment.emplace(update_active_set(lambda));
    if (needs_slopes())
      add_slopes(point, endpoint, segment ? segment->slopes() : compute_path_slopes(active));
    emit_point(std::move(point));
    if (model) process_model(*model, terms_above);

    const bool is_last = termination_ && !has_required_lambda_below(lambda);
    emit_events(terms_above, is_last ? nonzero_terms : active.terms(), lambda, lambda);
    if (is_last) break;

    terms_above = active.terms();
    progress(static_cast<Index>(completed_fraction_ * (kProgressTotal - 1)), kProgressTotal);
    endpoint = endpoint.is_degenerate ? skip_degenerate_knot(lambda) : advance(std::move(*segment));
  }
  progress(kProgressTotal, kProgressTotal);
  return *termination_;
}

std::pair<PathPoint, ModelStatistics> HomotopySolver::solve_in_last_segment(double lambda) {
  solver_.newton().minimize(lambda, kTightTolerance, AtZero::kCross);
  const SegmentEndpoint endpoint = evaluate_endpoint(lambda, false);
  PathPoint point = make_path_point(problem_, solver_, lambda, endpoint.status);
  const ModelStatistics model = compute_model_statistics(problem_, solver_, point);
  if (needs_slopes()) add_slopes(point, endpoint, endpoint.slopes);
  return {std::move(point), model};
}

HomotopySolver::SegmentEndpoint HomotopySolver::evaluate_endpoint(double lambda,
                                                                  bool is_degenerate) {
  refactorize(lambda);
  const ActiveSet& active = solver_.active();
  SegmentEndpoint endpoint{lambda, is_degenerate, solver_.newton().status(), active.terms(),
                           active.values()};
  if (needs_slopes()) endpoint.slopes = compute_path_slopes(active);
  return endpoint;
}

void HomotopySolver::remove_zero_coefficients(double lambda) {
  ActiveSet& active = solver_.active();
  while (true) {
    const Index size = active.size();
    const double roundoff = solver_.newton().estimate_roundoff_error();
    for (Index i = size - 1; i >= active.permanent_count(); --i) {
      if (Segment::is_at_zero(active, i, tolerance_ * lambda, roundoff)) active.remove(i);
    }
    if (active.size() == size) return;
    active.set_coefficients(active.values());
    // Among nearly dependent columns, a removed coefficient may not have been negligible.
    if (solver_.newton().has_converged(lambda, kKktTolerance / 100)) return;
    solver_.newton().minimize(lambda, kTightTolerance, AtZero::kCross);
    refactorize(lambda);
  }
}

// Decides which of the terms with zero slack are active below λ. With ties, one entering term can
// make another leave, so they change one at a time.
Segment HomotopySolver::update_active_set(double lambda) {
  ActiveSet& active = solver_.active();
  Loss& loss = solver_.loss();
  strong_set_ =
      loss.find_kkt_violations((1 - strong_set_margin_) * lambda, active.entry_thresholds()).terms;
  const auto try_add = [&](Index term) {
    return active.add({{term}, loss.compute_negative_gradient({term})}, IfDependent::kReject) > 0;
  };
  for (Index remaining_changes = 4 * std::ssize(strong_set_);; --remaining_changes) {
    Segment segment(solver_, lambda, strong_set_, tolerance_);
    if (remaining_changes <= 0) return segment;
    if (const auto position = segment.find_leaving_index()) {
      const Index term = active.terms()[*position];
      strong_set_.insert(std::ranges::lower_bound(strong_set_, term), term);
      active.remove(*position);
      continue;
    }
    const Indices entering = segment.find_entering_columns();
    const auto entered = std::ranges::find_if(entering, try_add);
    if (entered == entering.end()) return segment;
    std::erase(strong_set_, *entered);
  }
}

// Extends the point to the terms that are active on either side of it.
void HomotopySolver::add_slopes(PathPoint& point, const SegmentEndpoint& endpoint,
                                const Vector& slopes_below) {
  const Indices& terms_below = solver_.active().terms();
  Indices all_terms = terms_below;
  append(all_terms, sorted_difference(endpoint.terms, terms_below));
  const auto extend = [&](const Indices& terms, const Vector& values) -> Vector {
    return problem_.layout.scatter(terms, values)(all_terms);
  };
  const auto extend_slopes = [&](const Indices& terms, const Vector& slopes) {
    return extend(terms, problem_.design.unstandardize_coefficients(terms, slopes));
  };
  point.slopes_above = extend_slopes(endpoint.terms, endpoint.slopes);
  point.slopes_below = extend_slopes(terms_below, slopes_below);
  point.values = extend(point.terms, point.values);
  point.terms = std::move(all_terms);
}

void HomotopySolver::process_model(const ModelStatistics& model, const Indices& terms_above) {
  const ActiveSet& active = solver_.active();
  const bool is_first = model.point_index == 0;
  if (is_first) null_deviance_ = model.deviance;
  const bool is_knot = is_first || active.size() != std::ssize(terms_above) ||
                       !sorted_difference(active.terms(), terms_above).empty();
  // Under a curved penalty the degrees of freedom also change between knots.
  const bool is_size_continuous = !problem_.penalty->traits().is_piecewise_linear;
  const bool is_selectable =
      is_knot ||
      (is_size_continuous && std::ranges::contains(options_.required_lambdas, model.lambda));
  const double size_below = is_size_continuous ? model.size : to_double(active.penalized_count());

  if (size_below > to_double(options_.size_limit)) {
    termination_ = PathTermination::kSizeLimit;
  } else if (is_selectable && !solver_.loss().is_quadratic() &&
             model.deviance < kPerfectFitDevianceRatio * null_deviance_) {
    termination_ = PathTermination::kPerfectFit;
  } else if (model.lambda <= min_lambda_) {
    termination_ = PathTermination::kMinLambda;
  }
  if ((is_selectable || termination_) && visitor().on_model) visitor().on_model(model);

  const Index max_size = std::min(problem_.layout.candidate_count(), options_.size_limit);
  const double lambda_fraction =
      std::log(model.lambda / initial_lambda_) / std::log(kMinLambdaRatio);
  completed_fraction_ = std::min(
      std::max({completed_fraction_, size_below / to_double(max_size + 1), lambda_fraction}), 1.0);
}

HomotopySolver::SegmentEndpoint HomotopySolver::advance(Segment segment) {
  const double lambda = segment.lambda();
  std::optional<SegmentEndpoint> endpoint = try_step(segment);
  while (!endpoint) {
    solver_.active().set_coefficients(segment.values());
    refactorize(lambda);
    Segment restarted(solver_, lambda, strong_set_, tolerance_);
    endpoint = try_step(restarted);
  }
  if (!endpoint->is_degenerate) degenerate_step_ = 0;
  return std::move(*endpoint);
}

std::optional<HomotopySolver::SegmentEndpoint> HomotopySolver::try_step(Segment& segment) {
  // Without the control of the interpolation error, this bounds ‖Δb‖ per step. A longer step on a
  // curved path could miss a term that leaves and enters again.
  constexpr double kMaxCoefficientChange = 0.3;
  const double lambda = segment.lambda();
  if (!is_linear_ && !options_.interpolates) {
    max_relative_step_ =
        std::clamp(kMaxCoefficientChange / (lambda * segment.slopes().norm() + kEpsilon), 0.2, 1.0);
  }
  // A required λ that is not also a model needs no factorization, so a step may pass it.
  const bool passes_required = needs_slopes() && problem_.penalty->traits().is_piecewise_linear;
  double limit = find_next_required_lambda(lambda);
  if (passes_required && limit > min_lambda_)
    limit = std::max(options_.required_lambdas.minCoeff(), min_lambda_);

  const Segment::End end = segment.advance(std::max(lambda * (1 - max_relative_step_), limit));
  const double end_lambda = segment.end_lambda();
  if (extend_strong_set(end_lambda)) return std::nullopt;

  // Knots that are closer than the spacing of doubles get adjacent values of λ.
  SegmentEndpoint endpoint = evaluate_endpoint(std::min(end_lambda, std::nextafter(lambda, 0.0)),
                                               end == Segment::End::kDegenerate);
  strong_set_margin_ =
      std::clamp(0.7 * strong_set_margin_ + 2.5 * (1 - end_lambda / lambda), 0.01, 0.25);
  const bool is_full_step = end == Segment::End::kLimit && end_lambda > limit;
  if (needs_slopes() && !control_step_size(segment, endpoint, is_full_step)) return std::nullopt;
  if (passes_required) emit_interior_points(segment, endpoint);
  return endpoint;
}

bool HomotopySolver::extend_strong_set(double lambda) {
  const Indices missed = sorted_difference(
      solver_.loss().find_kkt_violations(lambda, solver_.active().entry_thresholds()).terms,
      strong_set_);
  append(strong_set_, missed);
  return !missed.empty();
}

// The error of cubic interpolation is O(h⁴) in the step h.
bool HomotopySolver::control_step_size(const Segment& segment, const SegmentEndpoint& endpoint,
                                       bool is_full_step) {
  // At the midpoint of a step, relative to the largest coefficient.
  constexpr double kInterpolationTolerance = 1e-6;
  constexpr double kSafetyFactor = 0.85;
  // A shorter relative step is accepted without a test. One extreme value can bend the path
  // sharply,
  // which needs a few very short steps. Their number is limited, since roundoff in the estimate
  // would otherwise make all steps that short.
  constexpr double kShortStep = 1e-3;
  constexpr Index kMaxShortStepCount = 200;
  if (is_full_step && max_relative_step_ < kShortStep) ++short_step_count_;
  const double min_tested_step = short_step_count_ < kMaxShortStepCount ? 1e-6 : kShortStep;
  const double step = 1 - segment.end_lambda() / segment.lambda();
  if (step < std::max(min_tested_step, std::min(max_relative_step_ / 4, 0.03))) {
    // Only a tested step can show that the path has become smooth again.
    if (is_full_step) max_relative_step_ = std::max(max_relative_step_, 1.01 * min_tested_step);
    return true;
  }

  const double error = estimate_interpolation_error(segment, endpoint) / kInterpolationTolerance;
  const double optimal_step = kSafetyFactor * step * std::pow(error + 1e-3, -0.25);
  if (error > 1 || is_full_step || optimal_step > max_relative_step_)
    max_relative_step_ = std::clamp(optimal_step, min_tested_step / 2, 1.0);
  return !(error > 1);
}

// The estimate is the size of one Newton step from the interpolated midpoint.
double HomotopySolver::estimate_interpolation_error(const Segment& segment,
                                                    const SegmentEndpoint& endpoint) {
  constexpr double kMinCoefficientScale = 1e-6;
  ActiveSet& active = solver_.active();
  const double lambda = (segment.lambda() + endpoint.lambda) / 2;
  const Vector midpoint =
      interpolate_hermite(segment, endpoint.lambda, endpoint.values, endpoint.slopes, lambda).first;
  const Vector negative_gradient = solver_.loss().set_coefficients(active.terms(), midpoint);
  const Vector error = active.hessian().solve(negative_gradient -
                                              lambda * active.compute_penalty_gradient(midpoint));
  active.set_coefficients(active.values());
  const double scale =
      midpoint.tail(midpoint.size() - problem_.layout.intercept_count).lpNorm<Eigen::Infinity>();
  return error.lpNorm<Eigen::Infinity>() / (scale + kMinCoefficientScale);
}

// Solves at the required λ inside the step. The interpolant is almost the solution there.
void HomotopySolver::emit_interior_points(const Segment& segment, const SegmentEndpoint& endpoint) {
  ActiveSet& active = solver_.active();
  const Index initial_point_count = point_count();
  const Index initial_refactorization_count = active.hessian().refactorization_count();
  for (const double lambda : options_.required_lambdas) {
    if (lambda >= segment.lambda() || lambda <= endpoint.lambda) continue;
    const auto [values, slopes] =
        interpolate_hermite(segment, endpoint.lambda, endpoint.values, endpoint.slopes, lambda);
    active.set_coefficients(values);
    PathPoint point;
    for (const double tolerance : {kKktTolerance / 10, kTightTolerance}) {
      solver_.newton().minimize(lambda, tolerance, AtZero::kCross);
      point = make_path_point(problem_, solver_, lambda, solver_.newton().status());
      if (point.kkt_error <= kKktTolerance / 2) break;
    }
    point.slopes_above = point.slopes_below =
        problem_.design.unstandardize_coefficients(point.terms, slopes);
    emit_coefficients(active.terms(), active.values());
    emit_point(std::move(point));
  }
  // The endpoint's statistics need its own coefficients and factor.
  if (point_count() > initial_point_count) active.set_coefficients(endpoint.values);
  if (active.hessian().refactorization_count() > initial_refactorization_count)
    refactorize(endpoint.lambda);
}

// Solves at λ (1 − degenerate_step_) with the active-set solver. The step starts at 1e-7 and grows
// tenfold for each consecutive degenerate knot, up to 0.01.
HomotopySolver::SegmentEndpoint HomotopySolver::skip_degenerate_knot(double lambda) {
  degenerate_step_ = std::clamp(10 * degenerate_step_, 1e-7, 0.01);
  const double next_lambda =
      std::max(lambda * (1 - degenerate_step_), find_next_required_lambda(lambda));
  const SolveStatus status = solver_.solve(next_lambda, kKktTolerance / 20);
  solver_.newton().minimize(next_lambda, kTightTolerance, AtZero::kLeave);
  refactorize(next_lambda);
  return {.lambda = next_lambda, .status = status};
}

void HomotopySolver::refactorize(double lambda) {
  constexpr Index kMinRoundedSize = 32;
  if (is_linear_) return;
  Precision precision = Precision::kInt16;
  if (!problem_.penalty->traits().is_piecewise_linear ||
      solver_.active().size() < kMinRoundedSize) {
    precision = Precision::kFloat64;
  } else if (options_.needs_exact_hessian && !termination_) {
    precision = choose_accurate_precision(problem_.design, solver_.active().size());
  }
  solver_.active().hessian().set_lambda(lambda);
  solver_.active().hessian().refactorize(precision);
}

bool HomotopySolver::has_required_lambda_below(double lambda) const {
  const Vector& required = options_.required_lambdas;
  return required.size() > 0 && required[required.size() - 1] < lambda;
}

double HomotopySolver::find_next_required_lambda(double lambda) const {
  const Vector& required = options_.required_lambdas;
  const auto found = std::ranges::find_if(required, [&](double other) { return other < lambda; });
  return std::max(found == required.end() ? 0 : *found, lambda > min_lambda_ ? min_lambda_ : 0);
}

}  // namespace riata
