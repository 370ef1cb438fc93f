// Estimates the RandomEffect of whitening.hpp by restricted maximum likelihood (REML). For N
// observations, k whitened columns X and a residual sum of squares S, it minimizes
//
//     (N − k)(1 + log(S/(N − k))) + log det Σ + log det X'X
//
// by pattern search on a grid of (γ, ρ). Cost: O(nk²) once, and O(Gk²) per grid point.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "bayes/projection.hpp"

namespace riata {

class DependenceEstimator {
 public:
  /// `model` has no random effect. `columns` are indices into `design`.
  DependenceEstimator(const Matrix& design, Indices columns, const WorkingModel& model,
                      const RowGroups& groups, double observation_count);

  [[nodiscard]] RandomEffect effect() const { return get_effect(optimum_); }
  [[nodiscard]] const GroupBasis& basis() const { return basis_; }
  /// The likelihood ratio statistic against independent rows.
  [[nodiscard]] double dependence_statistic() const { return dependence_statistic_; }
  /// The likelihood ratio statistic of some of the columns, with the random effect estimated again
  /// without them. For a column that is constant within G clusters it is that of G observations.
  double compute_likelihood_ratio(const Indices& tested_columns);

 private:
  /// The indices of γ and ρ in the grid.
  using GridPoint = std::pair<int, int>;
  struct WhitenedGram {
    /// The lower triangle, with the response last.
    Eigen::MatrixXd gram;
    double log_determinant;
  };
  struct Objective {
    double value;
    /// log det X'X − k·log(variance), for a given variance, is linear in these.
    double log_gram_determinant;
    double rank;
    double variance;
  };

  [[nodiscard]] RandomEffect get_effect(GridPoint point) const;
  const WhitenedGram& get_gram(GridPoint point);
  /// For the columns at `positions`.
  Objective evaluate(GridPoint point, const Indices& positions);
  GridPoint minimize(GridPoint start, int step, const Indices& positions);

  Indices columns_;
  GroupBasis basis_;
  double observation_count_;
  /// The group components of each column and the response, and the Gram matrix of the remainders.
  std::vector<Vector> components_;
  Eigen::MatrixXd within_gram_;
  std::map<GridPoint, WhitenedGram> grams_;
  GridPoint optimum_;
  double dependence_statistic_;
};

/// The fraction of a column's weighted variance that lies between the groups.
double compute_between_fraction(const Matrix& design, Index column, const Vector& weights,
                                const RowGroups& groups);

}  // namespace riata
