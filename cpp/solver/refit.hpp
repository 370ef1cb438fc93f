// Fits of a set of columns without the lasso's penalty, by Newton's method, within any limits.
//
// With the pseudo-observation prior, a model of rank k minimizes
//
//     L*(b) = L(b) + ε r₀'Zb,    ε = (k + 1) / (2n′ + k + 1),
//
// where L is half the mean deviance, r₀ its negative gradient in η at the null model, and n′ the
// number of informative observations, or the total count if that is larger. For a canonical link L*
// is the loss of the response (1 − ε)y + εμ₀: that of (k + 1)/2 further rows at the null model's
// means μ₀. Its minimum is always finite. The decrease in L* is divided by (1 − ε)², which cancels
// ε for small effects.
//
// One extreme cell would dominate the linear term, so where a fit has |η| > 30, that row's r₀ is
// scaled by 30/|η| and the fit is repeated.
//
// Cost: O(nk²) per Newton step.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "core/types.hpp"
#include "numeric/cholesky.hpp"
#include "solver/problem.hpp"

namespace riata {

/// The predicted decrease in the total deviance at convergence. It is then subtracted, which leaves
/// a far smaller error.
inline constexpr double kRefitTolerance = 1e-5;

enum class RefitPrior { kNone, kPseudoObservations };

/// A fit on the standardized columns.
struct Refit {
  /// The fixed columns, then those of the model that add rank.
  Indices terms;
  Vector values;
  /// With the prior: the null model's, less the rescaled decrease in 2L*.
  double mean_deviance = 0;
  /// ε, and 2r₀'Zb, which is the derivative of 2L* in ε.
  double prior_fraction = 0;
  double prior_derivative = 0;
  /// The last Newton step, if it still moved η while the deviance stayed the same. Else empty.
  Vector unbounded_step;
  /// r₀, if it was scaled for this fit; otherwise null.
  std::shared_ptr<const Vector> prior_residuals;
};

/// Columns whose maximum likelihood coefficients are infinite, and the rows that they fit exactly.
struct Separation {
  Indices columns;
  Indices rows;
};

class Refitter {
 public:
  /// `prior` applies only to a family that can separate.
  explicit Refitter(const Problem& problem, RefitPrior prior = RefitPrior::kNone);

  /// The maximum likelihood fit of the fixed columns alone.
  [[nodiscard]] const Refit& null_fit() const { return null_; }
  [[nodiscard]] Index fixed_rank() const { return std::ssize(null_.terms); }
  [[nodiscard]] bool has_prior() const { return null_residuals_.size() > 0; }

  /// The fixed columns and `columns`, from the values of `start`. ε is that of `prior_rank`, by
  /// default the fit's own rank.
  Refit fit(const Indices& columns, const Refit& start, std::optional<Index> prior_rank = {});
  /// Like fit, at O(nk) per step. It needs the prior, independent terms in `start`, and the factor
  /// of an approximation of their Hessian.
  Refit fit_from_approximation(Refit start, Cholesky approximate_factor, double deviance_tolerance);
  /// Whether a fit is a better start than the null model. One that diverges on a few rows, as with
  /// a rare level, is; one that separates most rows is not.
  [[nodiscard]] bool is_good_start(const Refit& fit) const {
    return fit.unbounded_step.size() == 0 || fit.mean_deviance > null_.mean_deviance / 2;
  }
  /// The negative gradient of the fit's objective in η.
  [[nodiscard]] Vector compute_residuals(const Refit& fit, const Vector& eta) const;
  /// The first-order change in `fit.mean_deviance` if ε were that of `rank`.
  [[nodiscard]] double approximate_prior_change(const Refit& fit, Index rank) const;

  /// The mode under a g-prior built on the null model's information, with g/(1 + g) = shrinkage.
  /// It is always finite.
  Refit compute_mode(const Refit& fit, double shrinkage);
  /// Whether the likelihood of the terms of `start`, without any prior, has no finite maximum.
  std::optional<Separation> find_separation(const Refit& start);
  /// The factor of the last fit's or mode's Hessian.
  [[nodiscard]] const Cholesky& factor() const { return factor_; }

  /// Multiply-adds so far.
  double work = 0;

 private:
  /// Minimizes the mean deviance plus b'·precision·b plus 2ε·r₀'Zb, for the ε of `fit`.
  /// With a `chord_tolerance`, the steps start with the current `factor_`.
  Refit minimize(Refit fit, const Eigen::MatrixXd& precision,
                 std::optional<double> chord_tolerance = {});

  [[nodiscard]] const Vector& get_prior_residuals(const Refit& fit) const {
    return fit.prior_residuals ? *fit.prior_residuals : null_residuals_;
  }
  [[nodiscard]] Indices select_independent_terms(Indices terms) const;
  Refit limit_extreme_rows(Refit fit);
  /// Converts the minimum of 2L* to a mean deviance.
  Refit rescale_objective(Refit fit);
  [[nodiscard]] double compute_prior_fraction(Index rank) const;
  /// The minimum of 2L* over the fixed columns.
  double compute_null_objective(double prior_fraction);

  const Problem& problem_;
  Refit null_;
  std::shared_ptr<const PredictorHessian> null_information_;
  /// r₀; empty without the prior.
  Vector null_residuals_;
  /// n′
  double prior_sample_size_ = 0;
  /// By ε, where the null model is separated.
  std::map<double, double> null_objectives_;
  Cholesky factor_{0};
  /// η before the last step of the last fit.
  Vector predictor_;
};

}  // namespace riata
