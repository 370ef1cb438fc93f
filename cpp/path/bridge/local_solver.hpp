#pragma once

#include <cmath>
#include <memory>

#include "solver/convergence.hpp"
#include "solver/loss.hpp"
#include "solver/problem.hpp"

namespace riata {

/// Coefficients of standardized columns, the unpenalized ones first.
struct BridgeFit {
  Indices terms;
  Vector values;
  double objective = kInfinity;
  /// The largest stationarity residual, relative to the largest entry of the loss's gradient.
  double error = 0;
  SolveStatus status = SolveStatus::kConverged;

  /// Whether the objective is lower than that of `other` by more than roundoff.
  [[nodiscard]] bool is_better_than(const BridgeFit& other) const {
    constexpr double kRelativeTolerance = 1e-11;
    return objective < other.objective * (1 - kRelativeTolerance);
  }
};

/// The negative gradient and the Hessian's diagonal of the loss, for each candidate.
struct CandidateDerivatives {
  Vector negative_gradient;
  Vector hessian_diagonal;
};

/// Finds a local minimum of L(Zb) + λ Σ w_j |b_j|^ν on given terms, for ν ≠ 1, by damped Newton
/// steps. For ν < 1, a term that reaches 0 is removed.
class LocalSolver {
 public:
  LocalSolver(const Problem& problem, double exponent);

  /// The fit of the unpenalized terms alone.
  [[nodiscard]] const BridgeFit& null_fit() const { return null_fit_; }
  [[nodiscard]] double exponent() const { return exponent_; }
  /// w_j
  [[nodiscard]] double compute_penalty_weight(Index term) const {
    return std::pow(problem_.penalty->scaling().penalty_factors[term], exponent_);
  }

  BridgeFit minimize(BridgeFit start, double lambda, int max_iterations = 300);
  CandidateDerivatives compute_candidate_derivatives(const BridgeFit& fit);
  double compute_mean_deviance(const BridgeFit& fit);

 private:
  class Objective;

  const Problem& problem_;
  double exponent_;
  std::unique_ptr<Loss> loss_;
  BridgeFit null_fit_;
  /// The roundoff error of the gradient at the null model.
  double gradient_roundoff_ = 0;
};

}  // namespace riata
