#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "solver/problem.hpp"

namespace riata {

/// The rows that a fold excludes from its fit.
class HeldOutSet {
 public:
  /// `fold` is `whole` without the held-out observations, and `counts` has those of each row.
  HeldOutSet(const Problem& whole, const Problem& fold, const Vector& counts);

  [[nodiscard]] double total_weight() const { return weights_.sum(); }
  /// Family::score_held_out for coefficients of the standardized columns.
  std::optional<double> compute_loss(std::string_view measure, const Indices& terms,
                                     const Vector& values);

 private:
  /// η in the held-out rows.
  Vector compute_predictor(const Indices& terms, const Vector& values);
  [[nodiscard]] double compute_deviance_increase(const Indices& terms, const Vector& values) const;

  const Problem& whole_;
  const Problem& fold_;
  /// The total weight of `whole_`, in the units of `weights_`.
  double whole_weight_ = 0;
  Indices rows_;
  /// The same rows, in each block of a stacked design.
  Indices design_rows_;
  Vector weights_;
  /// The held-out rows of each column that has been used.
  std::vector<Vector> cached_columns_;
};

}  // namespace riata
