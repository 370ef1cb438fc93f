#include "solver/hessian_factorization.hpp"

#include <algorithm>

namespace riata {

HessianFactorization::HessianFactorization(const Matrix& design, Loss& loss,
                                           const SeparablePenalty& penalty, const Indices& terms,
                                           const Vector& values)
    : design_(design),
      loss_(loss),
      penalty_(penalty),
      terms_(terms),
      values_(values),
      factor_(std::min(design.row_count(), penalty.layout().coefficient_count()) + 1) {}

Indices HessianFactorization::extend_factor(const Indices& all_terms, Precision precision,
                                            IfDependent policy) {
  const auto fill = [&](std::span<double* const> rows) {
    loss_.add_hessian(all_terms, precision, rows);
    penalty_.add_hessian(all_terms, values_, lambda_, rows);
  };
  return factor_.append(std::ssize(all_terms) - factor_.size(), fill, policy);
}

bool HessianFactorization::is_ill_conditioned(Index first, Index expected_size) const {
  if (precision_ == Precision::kFloat64) return false;
  for (Index i = first; i < factor_.size(); ++i) {
    if (!(factor_.relative_pivot(i) > kMinApproximatePivot)) return true;
  }
  return factor_.size() < expected_size;
}

bool HessianFactorization::should_use_woodbury(Index term_count) const {
  return term_count > 2 * design_.row_count() + 20 && lambda_ > 0 &&
         penalty_.traits().is_strictly_convex && penalty_.hessian_diagonal() != nullptr &&
         loss_.predictor_hessian().diagonal_weights() != nullptr;
}

void HessianFactorization::extend_woodbury(const Indices& entering_columns) {
  woodbury_->append(entering_columns, (*penalty_.hessian_diagonal())(entering_columns));
  for (const double entry : loss_.compute_hessian_diagonal(entering_columns))
    woodbury_diagonal_.push_back(entry);
  is_woodbury_factorized_ = false;
}

Indices HessianFactorization::append(const Indices& entering_columns, IfDependent policy) {
  Indices all_terms = terms_;
  riata::append(all_terms, entering_columns);
  if (!woodbury_ && should_use_woodbury(std::ssize(all_terms))) {
    woodbury_.emplace(design_);
    factor_ = Cholesky(0);
    extend_woodbury(terms_);
  }
  if (woodbury_) {
    extend_woodbury(entering_columns);
    return make_index_range(std::ssize(entering_columns));
  }
  Indices kept = extend_factor(all_terms, Precision::kFloat64, policy);
  if (is_ill_conditioned(std::ssize(terms_), std::ssize(all_terms))) {
    allows_rounding_ = false;
    refactorize(Precision::kFloat64);
    kept = extend_factor(all_terms, Precision::kFloat64, policy);
  }
  history_.pad(factor_.size());
  return kept;
}

void HessianFactorization::remove(Index position) {
  if (!woodbury_) {
    factor_.remove(position, history_.vectors());
    return;
  }
  woodbury_->remove(position);
  woodbury_diagonal_.erase(woodbury_diagonal_.begin() + position);
  is_woodbury_factorized_ = false;
}

void HessianFactorization::set_lambda(double lambda) {
  is_woodbury_factorized_ = is_woodbury_factorized_ && lambda == lambda_;
  lambda_ = lambda;
}

const WoodburySolver& HessianFactorization::factorize_woodbury() const {
  if (!is_woodbury_factorized_)
    woodbury_->factorize(*loss_.predictor_hessian().diagonal_weights(), lambda_);
  is_woodbury_factorized_ = true;
  return *woodbury_;
}

void HessianFactorization::refactorize(Precision precision) {
  ++refactorization_count_;
  loss_.update_hessian();
  is_woodbury_factorized_ = false;
  if (woodbury_) return;
  precision_ = allows_rounding_ ? precision : Precision::kFloat64;
  history_.clear();
  factor_.truncate(0);
  extend_factor(terms_, precision_, IfDependent::kKeep);
  if (is_ill_conditioned(0, std::ssize(terms_))) {
    allows_rounding_ = false;
    refactorize(Precision::kFloat64);
  }
}

// A step takes two products with the active columns, the inverse link and two triangular solves.
// A refactorization takes the Hessian weights, an int16 Gram matrix and a Cholesky factorization.
double HessianFactorization::estimate_refactorization_cost() const {
  const double k = to_double(std::ssize(terms_));
  const double n = to_double(design_.row_count());
  if (woodbury_) return n * n / (24 * k);
  return (n * (k * (k / 10 + 3) + 25) + k * k * k / 6) / (n * (2 * k + 20) + k * k);
}

// Refinement converges linearly, so the ratio of two corrections predicts the next one.
Vector HessianFactorization::solve_refined(const Vector& v) const {
  constexpr int kMaxIterations = 8;
  constexpr double kRefinementTolerance = 1e-7;
  Vector x = solve(v);
  if (precision_ == Precision::kFloat64 || woodbury_) return x;
  double previous_norm = x.norm();
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const Vector correction = solve(v - loss_.multiply_hessian(terms_, terms_, x));
    x += correction;
    const double norm = correction.norm();
    if (norm * norm <= kRefinementTolerance * x.norm() * previous_norm) break;
    previous_norm = norm;
  }
  return x;
}

double HessianFactorization::compute_degrees_of_freedom() const {
  return woodbury_ ? factorize_woodbury().compute_hat_trace()
                   : penalty_.compute_degrees_of_freedom(terms_, values_, lambda_, factor_);
}

Vector HessianFactorization::compute_direction(const Vector& kkt_residuals) {
  if (woodbury_) return solve(kkt_residuals);
  last_residuals_ = factor_.solve_lower(kkt_residuals);
  last_direction_ = history_.multiply_inverse_hessian(last_residuals_);
  return factor_.solve_upper(last_direction_);
}

void HessianFactorization::add_secant_pair(double step_size, const Vector& kkt_residuals) {
  if (woodbury_) return;
  history_.add_secant_pair(step_size * last_direction_,
                           last_residuals_ - factor_.solve_lower(kkt_residuals));
}

}  // namespace riata
