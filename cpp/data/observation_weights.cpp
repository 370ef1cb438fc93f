#include "data/observation_weights.hpp"

#include <cmath>

#include "core/checks.hpp"

namespace riata {

ObservationWeights::ObservationWeights(Index row_count, const Vector& weights, const Vector& counts,
                                       const Vector& trials)
    : counts_(counts) {
  // Above this, a log-likelihood has too few significant digits after the decimal point.
  constexpr double kMaxTotalCount = 1e12;
  check_finite(weights, "{weights}");
  check_finite(counts, "{frequencies}");
  check_rows(
      weights, [](double weight) { return weight >= 0; }, "INVALID_WEIGHTS", "{weights}",
      "A weight must be at least 0.");
  check_rows(
      counts, [](double count) { return count >= 0 && count == std::floor(count); },
      "INVALID_WEIGHTS", "{frequencies}",
      "Frequencies count repeated rows, so they must be non-negative integers. For other values "
      "use the option weights.");
  check(counts.sum() <= kMaxTotalCount, "INVALID_WEIGHTS",
        "{frequencies} sums to more than 1e12, which is the limit. If only its ratios matter, use "
        "the option weights.");

  Vector scaled_weights = Vector::Ones(row_count);
  if (weights.size() > 0) scaled_weights = weights / weights.maxCoeff();
  normalized_ = counts.size() > 0 ? scaled_weights.cwiseProduct(counts) : scaled_weights;
  const double total = normalized_.sum();
  check(total > 0, "TOO_FEW_ROWS", "No row has a weight above 0, so there is nothing to fit.");
  effective_row_count_ = std::round(total * total / normalized_.dot(scaled_weights));
  sample_size_ = effective_row_count_;
  normalized_ /= total;
  if (trials.size() == 0) return;

  check_rows(
      trials,
      [](double count) {
        return count >= 0 && count <= kMaxTotalCount && count == std::floor(count);
      },
      "INVALID_RESPONSE", "{trials}", "A number of trials must be an integer from 0 to 1e12.");
  const double mean_trials = normalized_.dot(trials);
  check(mean_trials > 0, "TOO_FEW_ROWS", "No row has a trial, so there is nothing to fit.");
  normalized_ = normalized_.cwiseProduct(trials) / mean_trials;
  sample_size_ = std::round(effective_row_count_ * mean_trials);
}

}  // namespace riata
