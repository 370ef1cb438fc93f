#pragma once

#include <string>

#include "core/random.hpp"
#include "data/matrix.hpp"
#include "family/family.hpp"

namespace riata {

/// The distribution of simulated data sets.
struct Scenario {
  std::string family = "gaussian";
  Index row_count = 0;
  Vector coefficients;
  double intercept = 0;
  ResponseDistribution distribution;
  /// Of adjacent columns; it decays geometrically with distance.
  double correlation = 0;
  /// Of a normal term that is added to all columns of a row.
  double shared_variance = 0;
  /// Uniform on (−½, ½) instead of standard normal.
  bool is_uniform = false;
  /// Whether each column is centered and scaled to a sample standard deviation of 1 before y is
  /// drawn.
  bool scales_columns = false;

  void validate() const;
  /// d'Vd, for the columns' covariance V before any scaling.
  [[nodiscard]] double compute_variance(const Vector& d) const;
};

struct Dataset {
  Eigen::MatrixXd x;
  Vector y;
  /// Empty unless the response has them.
  Vector status;
  Vector trials;

  [[nodiscard]] Response to_response() const {
    return {.y = y, .trials = trials, .status = status};
  }
  [[nodiscard]] RawMatrix to_raw_matrix() const;
};

Dataset draw_dataset(const Scenario& scenario, double seed, Index replicate);

}  // namespace riata
