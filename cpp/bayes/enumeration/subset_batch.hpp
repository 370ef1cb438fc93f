#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bayes/enumeration/qr_factor.hpp"
#include "bayes/factor_table.hpp"

namespace riata {

/// Scores all subsets of the last columns of a QrFactor by breadth-first Gaussian elimination. Bit
/// t of a subset's index is set if it has column t, so every step is a loop over flat arrays. Cost:
/// about 4 multiply-adds per subset.
class SubsetBatch {
 public:
  static constexpr Index kMaxColumns = 9;

  SubsetBatch();

  /// Computes each subset's Q and rank. Returns false if cancellation makes some Q inaccurate.
  bool eliminate(const QrFactor& qr, Index rank);
  /// Computes each subset's log(B w) and returns the maximum. log w is `log_prior_offset` plus
  /// `log_size_prior` at the subset's size.
  double compute_log_weights(FactorTable& table, const BayesFactor& factor,
                             const double* log_size_prior, double log_prior_offset);
  /// Replaces them by exp(log(B w) − shift), adds those to `totals`, and returns their sum.
  double exponentiate_weights(double shift, double* totals);
  /// The result of the last of those two calls.
  [[nodiscard]] std::span<const double> weights() const {
    return {weights_.data(), static_cast<std::size_t>(subset_count())};
  }
  /// Adds Σ weight · shrinkage · slope for each column to `sums`, followed by Σ weight · shrinkage.
  void add_slopes(double* sums);

 private:
  static constexpr std::size_t kCapacity = (1 << kMaxColumns) + 2;

  [[nodiscard]] Index subset_count() const { return Index{1} << column_count_; }

  Index column_count_ = 0;
  std::vector<double> pool_;
  /// Each entry in row i of the Gram matrix has 2^i values. A pivot row is divided by its pivot.
  std::array<std::array<double*, kMaxColumns + 1>, kMaxColumns + 1> gram_{};
  std::array<double*, kMaxColumns> slopes_{};
  std::array<std::uint64_t, kCapacity> ranks_{};
  std::array<double, kCapacity> weights_{};
  std::array<double, kCapacity> shrinkages_{};
};

}  // namespace riata
