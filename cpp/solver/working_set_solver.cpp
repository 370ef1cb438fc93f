#include "solver/working_set_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.hpp"
#include "numeric/kernels.hpp"

namespace riata {

WorkingSetSolver::WorkingSetSolver(const Matrix& design, const Family& family,
                                   const Penalty& penalty)
    : design_(design),
      penalty_(penalty),
      loss_(make_loss(design, family)),
      newton_(*loss_, penalty.layout().coefficient_count()),
      all_(penalty.make_groups()),
      group_indices_(penalty.layout().coefficient_count(), -1),
      screening_thresholds_(Vector::Constant(penalty.layout().coefficient_count(), kInfinity)),
      coefficients_(Vector::Zero(penalty.layout().coefficient_count())),
      known_curvatures_(coefficients_),
      is_diagonal_expensive_(!family.traits().has_row_likelihood &&
                             design.compute_stored_fraction() < 0.5) {
  loss_->set_coefficients({}, {});
  loss_->update_hessian();
  residual_scale_ = std::sqrt(loss_->compute_mean_deviance());
  const Indices& unpenalized = penalty.layout().unpenalized;
  const auto fill = [&](std::span<double* const> rows) {
    loss_->add_hessian(unpenalized, Precision::kFloat64, rows);
  };
  Indices kept = Cholesky(0).append(std::ssize(unpenalized), fill, IfDependent::kReject);
  unpenalized_count_ = std::ssize(kept);
  const std::vector<bool> is_redundant =
      penalty.traits().is_lasso ? find_redundant_terms() : std::vector<bool>(all_.size());
  for (Index group = std::ssize(unpenalized); group < all_.group_count(); ++group) {
    if (!is_redundant[all_.starts[group]]) kept.push_back(group);
  }
  all_ = all_.select_groups(kept);
  for (Index group = 0; group < all_.group_count(); ++group) {
    if (all_.l1_weights[all_.starts[group]] == 0) {
      permanent_groups_.push_back(group);
      continue;
    }
    for (Index i = all_.starts[group]; i < all_.starts[group + 1]; ++i) {
      group_indices_[all_.terms[i]] = group;
      screening_thresholds_[all_.terms[i]] =
          all_.l1_weights[i] / std::sqrt(to_double(all_.width(group)));
    }
  }
  set_working_set(make_index_range(unpenalized_count_));
  get_hessian_diagonal();
  minimize(0);
  find_lambda_max();
}

// Columns that are equal in the fitted rows, up to shift and sign and after division by their
// penalty weights, have equal keys |z'v| / w for every v that is 0 in the other rows and sums to 0.
std::vector<bool> WorkingSetSolver::find_redundant_terms() const {
  constexpr double kKeyTolerance = 1e-11;
  const PredictorHessian& hessian = loss_->predictor_hessian();
  const Vector constant = hessian.multiply(Vector::Ones(design_.row_count()));
  Random random(0, StreamId::kHash, 0);
  std::array<Vector, 2> keys;
  for (Vector& key : keys) {
    Vector probe(design_.row_count());
    for (double& value : probe) value = random.uniform() - 0.5;
    probe = hessian.multiply(probe);
    if (design_.has_intercept()) axpy(constant, -probe.sum() / constant.sum(), probe);
    key = design_.multiply_transpose(all_.terms, probe);
    for (Index i = 0; i < key.size(); ++i)
      key[i] = all_.l1_weights[i] > 0 ? std::abs(key[i]) / all_.l1_weights[i] : 0;
  }
  const Indices order = argsort_descending(keys[0]);
  std::vector<bool> is_redundant(all_.size());
  for (Index rank = 1, first = order.empty() ? 0 : order[0]; rank < all_.size(); ++rank) {
    const Index i = order[rank];
    const auto is_equal = [&](const Vector& key) {
      return std::abs(key[i] - key[first]) < kKeyTolerance * key[i];
    };
    const bool is_duplicate = std::ranges::all_of(keys, is_equal);
    if (is_duplicate) is_redundant[std::max(i, first)] = true;
    first = is_duplicate ? std::min(i, first) : i;
  }
  return is_redundant;
}

void WorkingSetSolver::find_lambda_max() {
  constexpr double kStrongFraction = 0.8;
  const double l1_fraction = penalty_.traits().l1_fraction;
  PenaltyGroups groups = all_;
  if (l1_fraction == 0) groups.l1_weights = gather(penalty_.scaling().penalty_factors, all_.terms);
  Vector negative_gradient = loss_->compute_negative_gradient(all_.terms);
  const double min_gradient = kZeroGradientTolerance * estimate_roundoff_error();
  for (double& entry : negative_gradient) entry = std::abs(entry) < min_gradient ? 0 : entry;
  Vector dual_norms = Vector::Zero(all_.group_count() + 1);
  for (Index group = unpenalized_count_; group < all_.group_count(); ++group)
    dual_norms[group] = groups.compute_dual_norm(group, negative_gradient);
  const double max_norm = dual_norms.maxCoeff();
  strong_groups_ =
      find_indices_above(dual_norms, kStrongFraction * max_norm, Vector::Ones(dual_norms.size()));
  null_lambda_ = l1_fraction > 0 || max_norm == 0 ? max_norm : kInfinity;
  lambda_max_ =
      max_norm * (l1_fraction > 0 ? l1_fraction : 1) / std::max(l1_fraction, kMinL1Fraction);
  diagonal_lambda_ = lambda_ = lambda_max_;
}

Indices WorkingSetSolver::list_smooth_groups(const Vector& coefficients) const {
  Indices groups(permanent_groups_.size() + coefficients.size());
  auto end = std::ranges::copy(permanent_groups_, groups.begin()).out;
  for (Index j = 0; j < coefficients.size(); ++j) {
    *end = group_indices_[j];
    end += static_cast<int>(coefficients[j] != 0) & static_cast<int>(*end >= 0);
  }
  if (!std::is_sorted(groups.begin(), end)) std::sort(groups.begin(), end);
  return {groups.begin(), std::unique(groups.begin(), end)};
}

void WorkingSetSolver::set_working_set(Indices groups) {
  working_groups_ = std::move(groups);
  working_ = all_.select_groups(working_groups_);
  evaluate(gather(coefficients_, working_.terms));
  if (!loss_->is_quadratic()) loss_->update_hessian();
  is_diagonal_stale_ = true;
  if (!is_diagonal_expensive_ || 2 * lambda_ < diagonal_lambda_) invalidate_diagonal();
}

void WorkingSetSolver::invalidate_diagonal() {
  if (loss_->is_quadratic()) return;
  known_curvatures_.setZero();
  is_diagonal_stale_ = true;
  diagonal_lambda_ = lambda_;
}

void WorkingSetSolver::evaluate(Vector values) {
  values_ = std::move(values);
  std::array<Indices, 2> positions;
  for (Index i = 0; i < values_.size(); ++i) positions[values_[i] != 0 ? 1 : 0].push_back(i);
  const auto& [zeros, nonzeros] = positions;
  negative_gradient_.resize(values_.size());
  scatter(loss_->set_coefficients(gather(working_.terms, nonzeros), gather(values_, nonzeros)),
          nonzeros, negative_gradient_);
  scatter(loss_->compute_negative_gradient(gather(working_.terms, zeros)), zeros,
          negative_gradient_);
  scatter(values_, working_.terms, coefficients_);
}

const Vector& WorkingSetSolver::get_hessian_diagonal() {
  // Under separation a column's Hessian can underflow.
  constexpr double kMinCurvature = 1e-14;
  if (!std::exchange(is_diagonal_stale_, false)) return hessian_diagonal_;
  Indices unknown = working_.terms;
  std::erase_if(unknown, [&](Index j) { return known_curvatures_[j] > 0; });
  scatter(loss_->compute_hessian_diagonal(unknown).cwiseMax(kMinCurvature), unknown,
          known_curvatures_);
  hessian_diagonal_ = gather(known_curvatures_, working_.terms);
  if (hessian_diagonal_.size() > 0) max_curvature_ = hessian_diagonal_.maxCoeff();
  return hessian_diagonal_;
}

double WorkingSetSolver::estimate_roundoff_error() const {
  return estimate_gradient_roundoff(max_curvature_, residual_scale_,
                                    std::sqrt(dot(values_, values_)));
}

Vector WorkingSetSolver::compute_tolerances(double tolerance) const {
  const double roundoff = std::max(estimate_roundoff_error(), std::numeric_limits<double>::min());
  Vector tolerances = gather(penalty_.scaling().solver_tolerance_scales, working_.terms);
  for (Index group = 0; group < working_.group_count(); ++group) {
    const double factor = tolerance * lambda_ / std::sqrt(to_double(working_.width(group)));
    for (Index i = working_.starts[group]; i < working_.starts[group + 1]; ++i)
      tolerances[i] = std::max(factor * tolerances[i], roundoff);
  }
  return tolerances;
}

std::pair<Indices, std::vector<double>> WorkingSetSolver::screen_groups(double level) {
  Vector thresholds = screening_thresholds_;
  for (const Index term : working_.terms) thresholds[term] = kInfinity;
  auto [terms, negative_gradient] = loss_->find_kkt_violations(level, thresholds);
  Indices groups = gather(group_indices_, terms);
  if (penalty_.traits().has_groups) {
    std::ranges::sort(groups);
    groups.erase(std::ranges::unique(groups).begin(), groups.end());
  }
  const PenaltyGroups screened = all_.select_groups(groups);
  if (screened.terms != terms) negative_gradient = loss_->compute_negative_gradient(screened.terms);
  std::pair<Indices, std::vector<double>> result;
  for (Index i = 0; i < screened.group_count(); ++i) {
    const double dual_norm = screened.compute_dual_norm(i, negative_gradient);
    if (!(dual_norm > level)) continue;
    result.first.push_back(groups[i]);
    result.second.push_back(dual_norm);
  }
  return result;
}

SolveStatus WorkingSetSolver::solve(double lambda, double tolerance, const Vector& start) {
  // The strong rule keeps the groups whose dual norm exceeds 2λ′ − λ, for a next λ′ of this ratio.
  const double ratio = lambda_ > 0 ? std::clamp(lambda / lambda_, 0.8, 0.99) : 0.9;
  const double strong_level = (2 * ratio - 1) * lambda;
  lambda_ = lambda;
  coefficients_ = start;
  newton_.begin_solve();

  Indices groups = list_smooth_groups(start);
  while (true) {
    const Index count = std::ssize(groups);
    append(groups, strong_groups_);
    std::inplace_merge(groups.begin(), groups.begin() + count, groups.end());
    groups.erase(std::ranges::unique(groups).begin(), groups.end());
    set_working_set(groups);
    const SolveStatus status = minimize(tolerance);
    std::vector<double> dual_norms;
    std::tie(strong_groups_, dual_norms) = screen_groups(strong_level);
    std::ranges::sort(strong_groups_);
    if (std::ranges::any_of(dual_norms, [&](double norm) { return norm > lambda; })) continue;
    const Index outside_count = std::ssize(strong_groups_);
    for (Index i = unpenalized_count_; i < working_.group_count(); ++i) {
      if (working_.compute_dual_norm(i, negative_gradient_) > strong_level)
        strong_groups_.push_back(working_groups_[i]);
    }
    std::inplace_merge(strong_groups_.begin(), strong_groups_.begin() + outside_count,
                       strong_groups_.end());
    return status;
  }
}

SolveStatus WorkingSetSolver::minimize(double tolerance) {
  constexpr int kMaxIterations = 2000;
  // Multiples of the roundoff error at which a short stall, and a long one, end the iteration.
  constexpr double kShortStallTolerance = 8;
  constexpr double kLongStallTolerance = 1e4;
  constexpr int kShortStall = 3;
  constexpr int kLongStall = 20;
  constexpr int kMaxStall = 300;
  // The model is solved until its error is this fraction of the current one, or its square.
  constexpr double kMaxForcingTerm = 0.03;
  constexpr double kMinForcingTerm = 1e-6;
  constexpr double kMaxStaleHessianError = 30;
  constexpr int kNewtonTrials = 30;
  constexpr int kGradientTrials = 80;
  bool uses_descent = prefers_coordinate_descent();
  double best_error = kInfinity;
  int stalled_iterations = 0;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const Vector residuals = working_.compute_kkt_residuals(values_, negative_gradient_, lambda_);
    const Vector tolerances = compute_tolerances(tolerance);
    const double error = compute_scaled_error(residuals, tolerances);
    if (error <= 1) return SolveStatus::kConverged;
    stalled_iterations = error < best_error / 2 ? 0 : stalled_iterations + 1;
    if (stalled_iterations == 0) best_error = error;
    const double roundoff_multiple =
        residuals.lpNorm<Eigen::Infinity>() / estimate_roundoff_error();
    if ((stalled_iterations >= kShortStall && roundoff_multiple < kShortStallTolerance) ||
        (stalled_iterations >= kLongStall && roundoff_multiple < kLongStallTolerance))
      return SolveStatus::kConverged;
    if (stalled_iterations >= kMaxStall) return SolveStatus::kStalled;

    // The previous Hessian gains the last digit or two.
    if (iteration > 0 && !loss_->is_quadratic() &&
        (error > kMaxStaleHessianError || stalled_iterations > 0)) {
      loss_->update_hessian();
      if (iteration % 4 == 0) invalidate_diagonal();
    }
    // Where coordinate descent has stalled, the columns are too collinear for it.
    uses_descent = uses_descent && stalled_iterations < kShortStall;
    const double forcing_term =
        std::clamp(loss_->is_quadratic() && uses_descent ? 0 : error * tolerance, kMinForcingTerm,
                   kMaxForcingTerm);
    const Vector model_tolerances =
        tolerances * std::max(forcing_term * error, uses_descent ? 0.8 : 0.5);
    const Vector start = values_;
    const Vector start_gradient = negative_gradient_;
    const Vector target = uses_descent ? run_coordinate_descent(model_tolerances)
                                       : take_newton_step(residuals, model_tolerances);
    const auto propose_newton = [&](double t) -> Vector {
      return t == 1 ? target : start + t * (target - start);
    };
    const auto propose_gradient = [&](double t) {
      return working_.take_proximal_step(start, start_gradient, get_hessian_diagonal() / t,
                                         lambda_);
    };
    if (!run_line_search(propose_newton, kNewtonTrials) &&
        !run_line_search(propose_gradient, kGradientTrials)) {
      return roundoff_multiple < kLongStallTolerance ? SolveStatus::kConverged
                                                     : SolveStatus::kStalled;
    }
  }
  return SolveStatus::kIterationLimit;
}

// Returns the largest violators: at most 4 + a quarter of the nonzero groups, because correlated
// columns often stop violating once one of them is nonzero.
Indices WorkingSetSolver::select_entering_groups(const Vector& residuals,
                                                 const Vector& tolerances) const {
  Indices groups;
  std::vector<double> dual_norms;
  Index nonzero_count = 0;
  for (Index group = 0; group < working_.group_count(); ++group) {
    if (working_.l1_weights[working_.starts[group]] == 0) continue;
    if (!working_.is_zero(group, values_)) {
      ++nonzero_count;
      continue;
    }
    bool violates = false;
    for (Index i = working_.starts[group]; i < working_.starts[group + 1]; ++i)
      violates = violates || std::abs(residuals[i]) > tolerances[i];
    if (!violates) continue;
    groups.push_back(group);
    dual_norms.push_back(working_.compute_dual_norm(group, negative_gradient_));
  }
  groups = gather(groups, argsort_descending(to_vector(dual_norms)));
  groups.resize(std::min(std::ssize(groups), 4 + nonzero_count / 4));
  return groups;
}

// An entering group is expanded about its proximal step, which gives it a direction and a norm.
WorkingSetSolver::WorkingFace WorkingSetSolver::make_face(const Indices& entering_groups) {
  const Vector& diagonal = get_hessian_diagonal();
  Vector reference = values_;
  for (const Index group : entering_groups)
    working_.apply_proximal_operator(group, negative_gradient_, diagonal, lambda_, reference);
  Indices groups;
  for (Index group = 0; group < working_.group_count(); ++group) {
    if (working_.l1_weights[working_.starts[group]] == 0 || !working_.is_zero(group, reference))
      groups.push_back(group);
  }
  const Indices positions = working_.list_positions(groups);
  return {positions, Face(working_.select_groups(groups), gather(reference, positions), lambda_),
          gather(diagonal, positions)};
}

bool WorkingSetSolver::prefers_coordinate_descent() const {
  return !penalty_.traits().has_groups &&
         loss_->predictor_hessian().diagonal_weights() != nullptr &&
         is_mostly_sparse(design_, working_.terms);
}

// Every group has one coefficient, so the working groups are indices into the descent's terms.
Vector WorkingSetSolver::run_coordinate_descent(const Vector& tolerances) {
  using Lanes = CoordinateDescent<1>::Lanes;
  if (!descent_ || !loss_->is_quadratic()) {
    if (!descent_) descent_.emplace(design_, all_);
    const Vector& weights = *loss_->predictor_hessian().diagonal_weights();
    descent_->set_row_weights(std::vector<Lanes>(weights.begin(), weights.end()));
  }
  const double tolerance = tolerances.maxCoeff();
  for (Index i = 0; const Index group : working_groups_) {
    auto& term = descent_->terms()[group];
    term.value[0] = values_[i];
    term.negative_gradient[0] = negative_gradient_[i];
    term.tolerance_scale = tolerances[i++] / tolerance;
  }
  descent_->minimize(working_groups_, Lanes(lambda_), Lanes(tolerance));
  Vector target(values_.size());
  for (Index i = 0; const Index group : working_groups_)
    target[i++] = descent_->terms()[group].value[0];
  return target;
}

Vector WorkingSetSolver::take_newton_step(const Vector& residuals, const Vector& tolerances) {
  const WorkingFace working_face = make_face(select_entering_groups(residuals, tolerances));
  const Indices& positions = working_face.positions;
  const Vector values = gather(values_, positions);
  Vector face_residuals = gather(negative_gradient_, positions);
  axpy(working_face.face.compute_gradient(values), -lambda_, face_residuals);
  Vector target = values_;
  scatter(newton_.minimize_model(working_face.system(), values, face_residuals,
                                 gather(tolerances, positions)),
          positions, target);
  return target;
}

// Near the solution, differences of the loss are below its roundoff error, so the test uses the
// gradients g₀ and g₁ at both ends of the step Δ. By convexity the loss rises by at least −g₀'Δ and
// at most −g₁'Δ. If max |Δη| ≤ 1, the Hessian varies so little that it is close to their mean.
bool WorkingSetSolver::run_line_search(const std::function<Vector(double)>& propose,
                                       int max_trials) {
  constexpr double kEndWeight = 0.6;
  const Vector start = values_;
  const Vector start_gradient = negative_gradient_;
  const double roundoff_per_unit = estimate_roundoff_error();
  // max |Δη| divided by the step size, once it is known.
  std::optional<double> predictor_rate;
  double step_size = 1;
  for (int trial = 0; trial < max_trials; ++trial, step_size /= 2) {
    Vector values = propose(step_size);
    const Vector change = values - start;
    const double roundoff = roundoff_per_unit * change.lpNorm<1>();
    const double penalty_change = lambda_ * working_.compute_change(start, values);
    const double min_change = penalty_change - dot(start_gradient, change);
    if (!(min_change < 0)) continue;
    evaluate(std::move(values));
    if (!predictor_rate) predictor_rate = loss_->compute_max_predictor_change() / step_size;
    const double max_change = penalty_change - dot(negative_gradient_, change);
    const double end_weight = *predictor_rate * step_size <= 1 ? kEndWeight : 1;
    if (end_weight * max_change + (1 - end_weight) * min_change <= roundoff) return true;
    if (!(max_change < -10 * min_change)) step_size /= 4;
  }
  if (predictor_rate) evaluate(start);
  return false;
}

Vector WorkingSetSolver::extrapolate(const Vector& coefficients, const Vector& change) const {
  const PenaltyGroups groups = all_.select_groups(list_smooth_groups(coefficients));
  const Vector values = gather(coefficients, groups.terms);
  Vector next = gather(change, groups.terms);
  for (Index i = 0; i < next.size(); ++i) {
    const bool is_at_limit = values[i] <= groups.lower[i] || values[i] >= groups.upper[i];
    next[i] = values[i] + (is_at_limit ? 0 : next[i]);
  }
  groups.project(values, next);
  Vector extrapolated = Vector::Zero(coefficients.size());
  scatter(next, groups.terms, extrapolated);
  return extrapolated;
}

Indices WorkingSetSolver::classify(const Vector& coefficients) const {
  constexpr Index kLabelCount = 5;
  const PenaltyGroups groups = all_.select_groups(list_smooth_groups(coefficients));
  Indices labels = groups.classify(gather(coefficients, groups.terms));
  for (Index i = 0; i < groups.size(); ++i) labels[i] += kLabelCount * groups.terms[i];
  return labels;
}

Indices WorkingSetSolver::list_terms() const {
  Indices terms;
  for (Index i = 0; i < working_.size(); ++i) {
    if (i < unpenalized_count_ || values_[i] != 0) terms.push_back(working_.terms[i]);
  }
  return terms;
}

double WorkingSetSolver::compute_kkt_error() const {
  const Vector residuals = working_.compute_kkt_residuals(values_, negative_gradient_, lambda_);
  const Vector& scales = penalty_.scaling().kkt_scales;
  double max_square = 0;
  for (Index group = 0; group < working_.group_count(); ++group) {
    double square = 0;
    for (Index i = working_.starts[group]; i < working_.starts[group + 1]; ++i) {
      const double scaled = residuals[i] / scales[working_.terms[i]];
      square += scaled * scaled;
    }
    if (std::isnan(square)) return kInfinity;
    max_square = std::max(max_square, square);
  }
  // At λ = 0 the error is relative to lambda_max.
  const double divisor = lambda_ > 0 ? lambda_ : lambda_max_;
  return divisor > 0 ? (std::sqrt(max_square) + estimate_roundoff_error()) / divisor : 0;
}

double WorkingSetSolver::compute_degrees_of_freedom() {
  if (penalty_.traits().is_piecewise_linear) {
    const Indices labels = working_.classify(values_);
    return to_double(
        std::ranges::count_if(labels, [](Index label) { return std::abs(label) == 1; }));
  }
  loss_->update_hessian();
  const WorkingFace working_face = make_face();
  return newton_.compute_degrees_of_freedom(working_face.system());
}

double WorkingSetSolver::compute_newton_decrement() {
  // The error of the result is of second order in this.
  const double tolerance = loss_->is_quadratic() ? 1e-4 : 1e-2;
  loss_->update_hessian();
  const WorkingFace working_face = make_face();
  const Vector g = gather(negative_gradient_, working_face.positions);
  return dot(g, newton_.solve(working_face.system(), g, tolerance));
}

// A proximal step maps a solution to itself. Applied to the tangents of b and g, it changes face
// where a group reaches 0 or a limit, or begins to violate its KKT condition.
WorkingSetSolver::Tangent WorkingSetSolver::compute_tangent() {
  constexpr double kTolerance = 1e-8;
  constexpr int kBisectionCount = 32;
  loss_->update_hessian();
  const WorkingFace working_face = make_face();
  const Face& face = working_face.face;
  const Vector face_slopes =
      newton_.solve(working_face.system(),
                    -face.compute_gradient(gather(values_, working_face.positions)), kTolerance);
  Tangent tangent{.slopes = Vector::Zero(coefficients_.size())};
  scatter(face_slopes, face.groups.terms, tangent.slopes);
  const Vector slopes = gather(tangent.slopes, working_.terms);
  const Vector gradient_slopes =
      -loss_->multiply_hessian(working_.terms, face.groups.terms, face_slopes);
  const auto classify_at = [&](double lambda) {
    const double step = lambda - lambda_;
    return working_.classify(working_.take_proximal_step(
        values_ + step * slopes, negative_gradient_ + step * gradient_slopes, hessian_diagonal_,
        lambda));
  };
  const Indices labels = classify_at(lambda_);
  const auto find_knot = [&](double outside) {
    double inside = lambda_;
    for (int i = 0; i < kBisectionCount; ++i) {
      const double middle = (inside + outside) / 2;
      (classify_at(middle) == labels ? inside : outside) = middle;
    }
    return outside;
  };
  tangent.knot_above = find_knot(2 * lambda_);
  tangent.knot_below = find_knot(lambda_ / 2);
  return tangent;
}

}  // namespace riata
