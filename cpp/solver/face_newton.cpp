#include "solver/face_newton.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// This multiple of H's diagonal is added to A. Where A is singular, the step is then long but
/// finite, and ends at the boundary of the face.
constexpr double kRelativeDamping = 1e-12;

}  // namespace

double compute_scaled_error(const Vector& residuals, const Vector& tolerances) {
  double error = 0;
  for (Index i = 0; i < residuals.size(); ++i) {
    if (std::isnan(residuals[i])) return kInfinity;
    error = std::max(error, std::abs(residuals[i]) / tolerances[i]);
  }
  return error;
}

void FaceNewton::begin_solve() {
  if (is_factor_expensive_) discard_factor();
}

void FaceNewton::discard_factor() {
  for (const Index term : factor_terms_) factor_positions_[term] = -1;
  factor_terms_.clear();
  factor_.truncate(0);
  extra_work_ = 0;
}

void FaceNewton::factorize(const FaceSystem& system, const Vector& mask, Precision precision) {
  discard_factor();
  Indices positions;
  for (Index i = 0; i < mask.size(); ++i) {
    if (mask[i] > 0) positions.push_back(i);
  }
  factor_terms_ = gather(system.face.groups.terms, positions);
  const auto fill = [&](std::span<double* const> rows) {
    loss_.add_hessian(factor_terms_, precision, rows);
    system.face.add_hessian(positions, rows);
    for (Index i = 0; i < std::ssize(rows); ++i)
      rows[i][i] += kRelativeDamping * system.loss_diagonal[positions[i]];
  };
  factor_.append(std::ssize(positions), fill, IfDependent::kKeep);
  for (Index i = 0; i < factor_.size(); ++i) factor_positions_[factor_terms_[i]] = i;
  if (precision == Precision::kFloat64 || factor_.has_pivots_above(kMinApproximatePivot)) return;
  allows_int16_ = false;
  factorize(system, mask, Precision::kFloat64);
}

bool FaceNewton::factorize_if_due(const FaceSystem& system, const Vector& mask, HessianWork work) {
  const double size = mask.sum();
  const double factor_size = to_double(factor_.size());
  // The curvature of groups changes with every step, so their factor saves fewer iterations.
  is_factor_expensive_ = size * size > (system.face.is_curved() ? 1 : 8) * work.product;
  extra_work_ += work.product + factor_size * factor_size + 40 * size;
  constexpr double kCurvedCostRatio = 8;
  const double cost = (is_factor_expensive_ && system.face.is_curved() ? kCurvedCostRatio : 1) *
                      (work.matrix + size * size * size / 12);
  if (size > kMaxFactorSize || extra_work_ < cost) return false;
  factorize(system, mask, allows_int16_ ? Precision::kInt16 : Precision::kFloat64);
  return true;
}

Vector FaceNewton::precondition(const FaceSystem& system, const Vector& v,
                                const Vector& mask) const {
  if (factor_.size() == 0) return system.face.solve_block_diagonal(system.loss_diagonal, v, mask);
  const Indices rows = gather(factor_positions_, system.face.groups.terms);
  Vector is_uncovered = mask;
  Vector covered = Vector::Zero(factor_.size());
  for (Index i = 0; i < v.size(); ++i) {
    if (rows[i] < 0) continue;
    covered[rows[i]] = v[i];
    is_uncovered[i] = 0;
  }
  covered = factor_.solve(covered);
  Vector x = system.face.solve_block_diagonal(system.loss_diagonal, v, is_uncovered);
  for (Index i = 0; i < v.size(); ++i) {
    if (rows[i] >= 0) x[i] = mask[i] * covered[rows[i]];
  }
  return x;
}

Vector FaceNewton::multiply(const FaceSystem& system, const Vector& v) const {
  const Indices& terms = system.face.groups.terms;
  Vector product = loss_.multiply_hessian(terms, terms, v);
  product +=
      system.face.multiply_hessian(v) + kRelativeDamping * system.loss_diagonal.cwiseProduct(v);
  return product;
}

FaceNewton::Direction FaceNewton::run_conjugate_gradients(const FaceSystem& system, const Vector& v,
                                                          const Vector& mask,
                                                          const Vector& tolerances,
                                                          const StopTest& should_stop) {
  constexpr Index kMaxIterations = 1000;
  const HessianWork work = loss_.estimate_hessian_work(system.face.groups.terms);
  Direction direction{Vector::Zero(v.size()), Vector::Zero(v.size())};
  Vector residuals = v.cwiseProduct(mask);
  const double initial_error = compute_scaled_error(residuals, tolerances);
  Vector search = direction.values;
  double previous_square = kInfinity;
  double error = initial_error;
  for (Index iteration = 0; iteration < kMaxIterations && error > 1; ++iteration) {
    if (iteration > 0 && factorize_if_due(system, mask, work)) previous_square = kInfinity;
    const Vector preconditioned = precondition(system, residuals, mask);
    const double square = dot(residuals, preconditioned);
    search = preconditioned + (square / previous_square) * search;
    previous_square = square;
    const Vector product = multiply(system, search);
    const double step_size = square / dot(search, product);
    if (!(step_size > 0 && step_size < kInfinity)) break;
    axpy(search, step_size, direction.values);
    axpy(product, step_size, direction.product);
    residuals -= step_size * product.cwiseProduct(mask);
    error = compute_scaled_error(residuals, tolerances);
    if (should_stop && should_stop(direction.values, iteration, error / initial_error)) break;
  }
  return direction;
}

Vector FaceNewton::solve(const FaceSystem& system, const Vector& v, double relative_tolerance) {
  const Vector& mask = system.face.is_free;
  double largest = std::numeric_limits<double>::min();
  for (Index i = 0; i < v.size(); ++i) largest = std::max(largest, mask[i] * std::abs(v[i]));
  const Vector tolerances = Vector::Constant(v.size(), relative_tolerance * largest);
  return run_conjugate_gradients(system, v, mask, tolerances, {}).values;
}

// Each round solves on the free coefficients. If that step leaves the face, its projection is
// taken if that is better than stopping at the boundary, which fixes many coefficients at once.
Vector FaceNewton::minimize_model(const FaceSystem& system, Vector values, Vector residuals,
                                  const Vector& tolerances) {
  constexpr int kMaxRounds = 50;
  // A step that has left the face is refined only this far.
  constexpr double kInfeasibleReduction = 0.03;
  constexpr Index kMaxInfeasibleIterations = 25;
  const Face& face = system.face;
  const StopTest is_infeasible = [&](const Vector& direction, Index iteration, double reduction) {
    return (reduction < kInfeasibleReduction || iteration >= kMaxInfeasibleIterations) &&
           face.find_max_step(values, direction) < 1;
  };
  Vector mask = Vector::Ones(face.size());
  for (Index i = 0; i < mask.size(); ++i) {
    if (residuals[i] > 0 ? values[i] >= face.groups.upper[i] : values[i] <= face.groups.lower[i])
      mask[i] = 0;
  }
  for (int round = 0; round < kMaxRounds; ++round) {
    const auto [direction, product] =
        run_conjugate_gradients(system, residuals, mask, tolerances, is_infeasible);
    const double max_step = face.find_max_step(values, direction);
    if (max_step > 1) return face.take_projected_step(values, direction, 1, mask);
    const double boundary_decrease =
        max_step * (dot(residuals, direction) - max_step * dot(direction, product) / 2);
    for (const double trial_step : {1.0, 0.3, 0.0}) {
      const double step_size = std::max(trial_step, max_step);
      Vector next_mask = mask;
      Vector next = face.take_projected_step(values, direction, step_size, next_mask);
      const Vector change = next - values;
      const Vector change_product = multiply(system, change);
      const double decrease = dot(residuals, change) - dot(change, change_product) / 2;
      if (step_size > max_step && !(decrease > boundary_decrease)) continue;
      values = std::move(next);
      mask = std::move(next_mask);
      residuals -= change_product;
      break;
    }
  }
  return values;
}

// tr(H A⁻¹) = k − tr(A⁻¹ λ∂²P/∂b²). For a large face, the trace is Hutchinson's estimate: the mean
// of v'A⁻¹ λ∂²P/∂b² v over vectors v of random signs, which is exact for the diagonal.
double FaceNewton::compute_degrees_of_freedom(const FaceSystem& system) {
  constexpr double kMaxFloat64Size = 100;
  constexpr double kMaxExactSize = 400;
  constexpr Index kProbeCount = 8;
  constexpr double kProbeTolerance = 1e-4;
  const Face& face = system.face;
  const double size = face.is_free.sum();
  double trace = 0;
  if (size <= kMaxExactSize) {
    const bool uses_int16 = allows_int16_ && size > kMaxFloat64Size;
    factorize(system, face.is_free, uses_int16 ? Precision::kInt16 : Precision::kFloat64);
    const Eigen::MatrixXd inverse = factor_.invert_lower();
    const Indices rows = gather(factor_positions_, face.groups.terms);
    for (Index i = 0; i < face.size(); ++i) {
      if (rows[i] < 0) continue;
      const Vector column = face.multiply_hessian(Vector::Unit(face.size(), i));
      for (Index j = 0; j < face.size(); ++j) {
        if (rows[j] >= 0 && column[j] != 0)
          trace += column[j] * dot(&inverse(0, rows[i]), &inverse(0, rows[j]), factor_.size());
      }
    }
    return size - trace;
  }
  for (Index probe = 0; probe < kProbeCount; ++probe) {
    // A coefficient has the same sign at every λ, so that the error varies smoothly.
    Vector v = face.is_free;
    for (Index i = 0; i < v.size(); ++i) {
      if (Random(to_double(probe), StreamId::kHash, face.groups.terms[i]).uniform() < 0.5)
        v[i] = -v[i];
    }
    trace += dot(v, solve(system, face.multiply_hessian(v), kProbeTolerance)) / kProbeCount;
  }
  return size - trace;
}

}  // namespace riata
