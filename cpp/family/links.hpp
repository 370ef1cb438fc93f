// The non-canonical links of the binomial family.
#pragma once

#include <array>
#include <string_view>

namespace riata {

/// The derivatives in η of one row's loss, −log P(y).
struct LossDerivatives {
  /// Minus the first derivative.
  double score;
  /// The second derivative.
  double curvature;
};

/// The functions of a link are accurate far into both tails.
struct Link {
  std::string_view name;
  LossDerivatives (*compute_derivatives)(double eta, bool is_event);
  double (*compute_loss)(double eta, bool is_event);
  /// An η at which the log odds are approximately `log_odds`.
  double (*approximate_link_value)(double log_odds);
};

extern const std::array<Link, 2> kLinks;

}  // namespace riata
