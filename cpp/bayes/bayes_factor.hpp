// The Bayes factor of a regression model against the null model, under a mixture of g-priors:
//
//     B = ∫ exp K(g) π(g) dg
//     K(g) = (m − k)/2 · log(1 + g) − m/2 · log(1 + gQ)      unknown variance, exact
//     K(g) = z/2 · g/(1 + g) − k/2 · log(1 + g)              known dispersion, or test-based
//
// k is the model's rank, m the sample size n minus the rank of the fixed columns, Q the ratio of
// its residual sum of squares (RSS) to the null model's, and z the decrease in deviance divided by
// the dispersion. The first form is equation 2 of Berger, García-Donato, Martínez-Beneito and Peña,
// "Bayesian variable selection in high dimensional problems without assumptions on prior model
// probabilities". Cost: about 0.3 µs in closed form, and 4 µs by quadrature.
#pragma once

#include <algorithm>
#include <optional>

#include "bayes/priors/coefficient_prior.hpp"
#include "core/types.hpp"

namespace riata {

/// The lower limit of Q. An exact fit would have an infinite Bayes factor; with this limit the
/// smallest exact model has the largest one.
inline constexpr double kMinRssRatio = 1e-14;
/// The upper limit of z.
inline constexpr double kMaxStatistic = 1e27;

struct Evidence {
  /// log B
  double log_factor = 0;
  /// The posterior mean of g / (1 + g).
  double shrinkage = 0;
};

/// The posterior of g on the nodes of a quadrature rule.
struct GPosterior {
  Vector g;
  /// Divided by exp(log_scale).
  Vector weights;
  double log_scale = 0;
};

/// A function of the rank k and a statistic z ≥ 0. With unknown variance, z = m(1 − Q)/Q.
class BayesFactor {
 public:
  /// `null_statistic` is the null model's scaled deviance, or absent if the variance is unknown.
  BayesFactor(const CoefficientPrior& prior, double n, Index fixed_rank,
              std::optional<double> null_statistic = {})
      : prior_(prior),
        n_(n),
        m_(n - to_double(fixed_rank)),
        has_unknown_variance_(!null_statistic),
        inverse_coefficient_(null_statistic ? 0 : m_),
        linear_coefficient_(std::min(null_statistic.value_or(0), kMaxStatistic)) {}

  /// m
  [[nodiscard]] double residual_degrees_of_freedom() const { return m_; }
  [[nodiscard]] bool has_unknown_variance() const { return has_unknown_variance_; }
  /// z for a least-squares model, given Q in [kMinRssRatio, 1] as a double or a SIMD vector.
  template <class Value>
  [[nodiscard]] Value compute_statistic_unclamped(Value rss_ratio) const {
    return (inverse_coefficient_ / rss_ratio + linear_coefficient_) * (1 - rss_ratio);
  }
  [[nodiscard]] double compute_statistic(double rss_ratio) const {
    const double ratio = std::clamp(rss_ratio, kMinRssRatio, 1.0);
    if (excess_ == 0) return compute_statistic_unclamped(ratio);
    const double distance = std::max(1 - (1 - ratio) * inverse_reference_fit_, 0.0);
    return compute_statistic_unclamped(ratio) + excess_ * (1 - distance * distance);
  }
  /// With a known dispersion, makes compute_statistic return scale·(1 − Q) + excess·(1 − d²), where
  /// d is 0 up to Q = `reference_ratio`, and from there increases linearly to 1 at Q = 1.
  void set_statistic_curve(double scale, double excess = 0, double reference_ratio = 0) {
    linear_coefficient_ = std::min(scale, kMaxStatistic);
    excess_ = excess;
    inverse_reference_fit_ = 1 / std::max(1 - reference_ratio, kEpsilon);
  }

  void scale_statistic_curve(double factor) {
    linear_coefficient_ *= factor;
    excess_ *= factor;
  }

  [[nodiscard]] Evidence operator()(Index rank, double z) const;
  [[nodiscard]] GPosterior compute_g_posterior(Index rank, double z) const;

 private:
  /// K(g)
  [[nodiscard]] double compute_log_kernel(double g, double k, double z) const;
  [[nodiscard]] Evidence evaluate_beta_form(double k, double z) const;
  [[nodiscard]] Evidence evaluate_gamma_form(double k, double z) const;

  CoefficientPrior prior_;
  double n_;
  double m_;
  bool has_unknown_variance_;
  double inverse_coefficient_;
  double linear_coefficient_;
  double excess_ = 0;
  double inverse_reference_fit_ = 1;
};

}  // namespace riata
