// Special functions that must stay in logarithms, where Boost's would underflow.
#pragma once

namespace riata {

double log_beta(double a, double b);

/// log(e^a + e^b)
double log_add_exp(double a, double b);

/// log C(n, k)
double log_choose(double n, double k);

/// 2F1(1, a + b; a + 1; x), by the continued fraction of the incomplete beta function.
/// It converges quickly for x < (a + 1) / (a + b + 2).
double beta_fraction(double a, double b, double x);

/// The logarithm of ∫ t^(a−1) (1−t)^(b−1) dt from 0 to x, not divided by the complete integral.
class LogIncompleteBeta {
 public:
  LogIncompleteBeta(double a, double b) : a_(a), b_(b), log_complete_(log_beta(a, b)) {}
  /// x is given by its log odds, so that both x and 1 − x keep full precision.
  double operator()(double log_odds) const;

 private:
  double a_;
  double b_;
  double log_complete_;
};

}  // namespace riata
