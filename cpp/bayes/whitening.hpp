// The linear map T that turns generalized least squares into ordinary least squares.
//
// Rows have the weights w and belong to groups g = 0 … G − 1, which are clusters or time points.
// Each group adds a random effect α_g to its rows, with Cov(α_g, α_h) = γσ²ρ^|g − h|: ρ is 0 for
// clusters, and the AR(1) coefficient for time. After scaling by √w, only each group's component
// along √w is affected. A Kalman filter replaces those G components by their standardized
// innovations. Before that, a family's WorkingWeights may center each of their own groups.
// Cost: O(rows) per vector.
#pragma once

#include <optional>
#include <vector>

#include "data/row_groups.hpp"
#include "family/family.hpp"

namespace riata {

struct RandomEffect {
  /// γ, relative to the noise variance of a group of average weight.
  double variance_ratio = 0;
  /// ρ
  double correlation = 0;
};

/// Splits √w-scaled vectors into components, one per group and predictor, and a remainder.
class GroupBasis {
 public:
  /// `intercepts` has each predictor's whitened constant column, which is √w for a single one. The
  /// rows of `groups` are repeated for a stacked design.
  GroupBasis(const RowGroups& groups, std::vector<Vector> intercepts);

  [[nodiscard]] const RowGroups& groups() const { return groups_; }
  /// The square root of the weight of one copy of each component, relative to the average.
  [[nodiscard]] const Vector& loadings() const { return loadings_; }
  [[nodiscard]] Vector compute_components(const Vector& v) const;
  /// Adds to `v` the vector that has `components` and no remainder.
  void add_components(const Vector& components, Vector& v) const;

 private:
  /// Calls action(row, its group) for each row of the design.
  template <class Action>
  void for_each_row(Action action) const;

  const RowGroups& groups_;
  /// The intercepts, orthonormalized within each group.
  std::vector<Vector> directions_;
  Vector loadings_;
};

class InnovationFilter {
 public:
  InnovationFilter(const GroupBasis& basis, RandomEffect effect);

  [[nodiscard]] Vector apply(Vector components) const;
  [[nodiscard]] Vector apply_transpose(Vector innovations) const;
  /// Of the covariance matrix of the components, divided by σ².
  [[nodiscard]] double compute_log_determinant() const;

 private:
  struct Step {
    double loading;
    double gain;
    double inverse_deviation;
    double count;
  };

  double correlation_;
  std::vector<Step> steps_;
};

class Whitening {
 public:
  /// T = diag(√weights), for independent rows.
  explicit Whitening(const Vector& weights) : weights_(weights), roots_(weights.cwiseSqrt()) {}
  /// T'T is the quadratic form of `working`, whose groups must outlive this object.
  explicit Whitening(const WorkingWeights& working);
  /// `independent`, with a random effect. The groups of `basis` must outlive this object.
  Whitening(const Whitening& independent, GroupBasis basis, RandomEffect effect);

  [[nodiscard]] bool is_diagonal() const { return !dependence_ && !centering_; }
  [[nodiscard]] const Vector& weights() const { return weights_; }
  /// Null without a random effect.
  [[nodiscard]] const GroupBasis* effect_basis() const {
    return dependence_ ? &dependence_->basis : nullptr;
  }
  /// T times the intercept's column, for each predictor.
  [[nodiscard]] std::vector<Vector> apply_to_intercepts(const Matrix& design) const;
  /// The rank of T.
  [[nodiscard]] Index compute_rank() const;
  /// The orthogonal projection that centers a √w-scaled vector.
  [[nodiscard]] Vector center(Vector v) const;
  /// Tv
  [[nodiscard]] Vector apply(const Vector& v) const;
  /// T(v / weights), which is 0 where a weight is 0.
  [[nodiscard]] Vector apply_to_weighted(const Vector& v) const;
  /// T'v
  [[nodiscard]] Vector apply_transpose(Vector v) const;

 private:
  struct Dependence {
    GroupBasis basis;
    InnovationFilter filter;
  };

  struct Centering {
    const Indices* groups;
    /// 1 / Σw for each group, and for all rows if the constant is kept.
    Vector inverse_weights;
    double inverse_total;
  };

  [[nodiscard]] Vector decorrelate(Vector v) const;

  Vector weights_;
  Vector roots_;
  std::optional<Centering> centering_;
  std::optional<Dependence> dependence_;
};

}  // namespace riata
