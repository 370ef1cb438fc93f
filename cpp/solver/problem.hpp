#pragma once

#include <memory>
#include <string>

#include "data/coefficient_layout.hpp"
#include "data/matrix.hpp"
#include "data/observation_weights.hpp"
#include "data/raw_design.hpp"
#include "data/row_groups.hpp"
#include "family/family.hpp"
#include "penalty/penalty.hpp"

namespace riata {

/// Everything that defines a fit, except the matrix. An empty vector means the default.
struct ProblemOptions {
  std::string family = "gaussian";
  Response response;
  Vector weights;
  Vector frequencies;
  /// Clusters or time points. Folds and resamples keep them whole.
  RowGroups row_groups;
  /// Without row_groups: the subjects of start-stop rows, which are uncorrelated, but which folds
  /// and resamples must keep whole.
  RowGroups subjects;
  Vector penalty_factors;
  /// The elastic net's mixing parameter: 1 for the lasso, 0 for ridge regression.
  double l1_ratio = 1;
  bool standardize = true;
  bool intercept = true;
  /// For the group lasso: one label per column, equal within a group.
  Indices penalty_groups;
  /// Of the raw columns' coefficients.
  CoefficientLimits limits;

  [[nodiscard]] const RowGroups& get_resampling_groups() const {
    return row_groups.empty() ? subjects : row_groups;
  }
};

/// Validated data, ready for a solver. Its members refer to each other, so it cannot be moved.
struct Problem {
  Problem(RawDesign raw, ProblemOptions problem_options);
  /// `parent` with other row `counts`, as for a fold or a resample. It shares the matrix and
  /// standardizes only the penalty again, which is equivalent if there is an intercept.
  Problem(const Problem& parent, const Vector& counts, double l1_ratio);
  /// `parent` with `columns` appended as candidates. It shares the matrix's storage. The indices of
  /// the existing columns are unchanged; the intercept's index moves to the new end.
  Problem(const Problem& parent, RawMatrix columns);
  /// `parent` with another response or penalty. The weights must be the same.
  Problem(const Problem& parent, ProblemOptions problem_options);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  ~Problem() = default;

  /// The n of priors and information criteria: the rows, the trials, or the events of a censored
  /// response.
  [[nodiscard]] double count_informative_observations() const;

  /// The weight of each row of `design`.
  [[nodiscard]] const Vector& design_weights() const {
    return stacked_design_ ? stacked_weights_ : weights.normalized();
  }

  ProblemOptions options;
  ObservationWeights weights;
  std::unique_ptr<Family> family;

 private:
  struct WeightedDesign {
    std::shared_ptr<const Matrix> matrix;
    /// The standard deviation of each standardized column under `weights`.
    Vector deviations;
  };
  using DesignFactory = std::function<WeightedDesign(const Problem&)>;

  Problem(Index row_count, ProblemOptions problem_options, const DesignFactory& make_design);
  static WeightedDesign adopt_design(std::shared_ptr<const Matrix> matrix);
  static WeightedDesign share_design(std::shared_ptr<const Matrix> matrix, Vector known_deviations,
                                     const Vector& weights);

  [[nodiscard]] std::shared_ptr<const Matrix> stack_design() const;
  [[nodiscard]] Vector compute_identified_deviations() const;
  [[nodiscard]] PenaltyScaling compute_scaling() const;
  [[nodiscard]] Indices list_group_labels() const;

  WeightedDesign weighted_design_;
  /// Null and empty, unless the family has classes.
  std::shared_ptr<const Matrix> stacked_design_;
  Vector stacked_weights_;
  PenaltyScaling penalty_scaling_;

 public:
  /// `options` and `weights` describe design.source().
  const Matrix& design;
  CoefficientLayout layout;
  /// Of the standardized coefficients; empty if none is finite.
  CoefficientLimits limits;
  std::unique_ptr<Penalty> penalty;
};

}  // namespace riata
