// Design effects: how much less evidence a model's columns have than its likelihood claims.
//
// For a set of columns and a choice of units, τ is the jackknife variance V of their coefficients
// divided by the model's own. With e_g the expected term of V and κ_g the model's excess kurtosis,
// τ counts only if V > Σe + 3√(Σ(2 + κ)e²). A Wald statistic W is then worth the likelihood ratio
// d·log(1 + W/(τd)), for d + 1 units. Where two units hold nearly all the information, their
// residuals are 0 whatever their variance, so the columns are worth only their W without the two.
#pragma once

#include <optional>
#include <vector>

#include "bayes/evidence/jackknife.hpp"
#include "bayes/evidence/model_check.hpp"

namespace riata {

enum class DesignEffectCause { kRows, kUnequalVariance, kClusters, kTime };

struct DesignEffect {
  DesignEffectCause cause;
  /// τ, and d.
  double variance_ratio = 1;
  double degrees_of_freedom = 1;
  /// The limit from deleting two units.
  double max_statistic = kInfinity;
  /// The rows that cause it, if they are few.
  Indices rows;

  /// The likelihood ratio statistic that a Wald statistic supports.
  [[nodiscard]] double discount(double wald_statistic) const;
};

class DesignEffectTest {
 public:
  /// Tests by row if `tests_rows`, and by `units` unless they are empty.
  DesignEffectTest(const ModelCheck& check, bool tests_rows, const RowGroups& units);

  /// The significant effects on some of the model's `columns`, as indices into the design.
  [[nodiscard]] std::vector<DesignEffect> find_effects(const Indices& columns) const;
  [[nodiscard]] double compute_wald_statistic(const Indices& columns) const;

 private:
  struct UnitTest {
    Jackknife jackknife;
    DesignEffectCause cause;
    /// For each unit: (2 + κ)/f, and its noise variance up to a common factor.
    Vector square_variances;
    Vector noise_scales;
  };

  [[nodiscard]] std::optional<DesignEffect> run_test(const UnitTest& test, const Indices& columns,
                                                     const OrthogonalBasis& directions) const;
  [[nodiscard]] double compute_statistic_without(const Indices& columns, const Indices& rows) const;

  const ModelCheck& check_;
  std::vector<UnitTest> tests_;
};

}  // namespace riata
