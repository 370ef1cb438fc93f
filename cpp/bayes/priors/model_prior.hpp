// Priors on models: the log probability of one model with `size` of the `count` variables.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>

#include "numeric/special.hpp"

namespace riata {

/// M(s) = log C(p, s), held at its maximum so that it never favors the full model.
inline double log_model_count(double size, double count) {
  return log_choose(count, std::min(size, std::floor(count / 2)));
}

struct BetaShape {
  double alpha = 1;
  double beta = 1;
};

struct ModelPrior {
  std::string_view name;
  double (*log_weight)(double size, double count, BetaShape shape);
};

inline constexpr ModelPrior kScottBerger{"scott-berger",
                                         [](double size, double count, BetaShape /*shape*/) {
                                           return -std::log(count + 1) - log_choose(count, size);
                                         }};

inline constexpr ModelPrior kUniform{
    "uniform",
    [](double /*size*/, double count, BetaShape /*shape*/) { return -count * std::numbers::ln2; }};

inline constexpr ModelPrior kBetaBinomial{
    "beta-binomial", [](double size, double count, BetaShape shape) {
      return log_beta(shape.alpha + size, shape.beta + count - size) -
             log_beta(shape.alpha, shape.beta);
    }};

inline constexpr std::array kModelPriors{kScottBerger, kUniform, kBetaBinomial};

}  // namespace riata
