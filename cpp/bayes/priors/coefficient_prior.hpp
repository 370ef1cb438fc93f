// Priors on the coefficients of a model: mixtures of Zellner's g-prior over g.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <string_view>

namespace riata {

/// A distribution of g. It may depend on the sample size n, and on the model's rank with its fixed
/// columns.
struct CoefficientPrior {
  std::string_view name;
  double (*min_g)(double n, double rank);
  /// Null for a point mass at min_g.
  double (*log_density)(double g, double n, double min_g);
};

inline double get_zero_min_g(double /*n*/, double /*rank*/) {
  return 0;
}

/// √r/2 · (1 + g)^(−3/2) on g > r − 1. Its Bayes factors have closed forms.
inline double hyper_g_density(double g, double /*n*/, double min_g) {
  return std::log1p(min_g) / 2 - std::numbers::ln2 - 1.5 * std::log1p(g);
}

inline constexpr CoefficientPrior kRobust{
    "robust", [](double n, double rank) { return (n + 1) / rank - 1; }, hyper_g_density};

inline constexpr CoefficientPrior kUnitInformation{"g", [](double n, double /*rank*/) { return n; },
                                                   nullptr};

inline constexpr CoefficientPrior kZellnerSiow{
    "zellner-siow", get_zero_min_g, [](double g, double n, double /*min_g*/) {
      return std::log(n / (2 * std::numbers::pi)) / 2 - 1.5 * std::log(g) - n / (2 * g);
    }};

inline constexpr CoefficientPrior kHyperG{"hyper-g", get_zero_min_g, hyper_g_density};

inline constexpr CoefficientPrior kHyperGOverN{"hyper-g/n", get_zero_min_g,
                                               [](double g, double n, double /*min_g*/) {
                                                 return -std::log(2 * n) - 1.5 * std::log1p(g / n);
                                               }};

inline constexpr std::array kCoefficientPriors{kRobust, kUnitInformation, kZellnerSiow, kHyperG,
                                               kHyperGOverN};

}  // namespace riata
