#pragma once

#include <memory>
#include <optional>

#include "penalty/penalty.hpp"
#include "solver/convergence.hpp"
#include "solver/coordinate_descent.hpp"
#include "solver/face_newton.hpp"
#include "solver/loss.hpp"

namespace riata {

/// Minimizes L(Zb) + λ P(b) at one λ, for any Penalty, in memory that is linear in the data.
///
/// The working set has the nonzero groups and those that the sequential strong rule keeps. On it, a
/// step minimizes a quadratic model of the loss, by FaceNewton or by CoordinateDescent, and a line
/// search accepts it. If that fails, a proximal gradient step guarantees progress. A screened
/// search of the other groups then finds any KKT violation. Cost: a few products with the working
/// set's columns per step.
class WorkingSetSolver {
 public:
  /// Starts at the null model, which has only the linearly independent unpenalized terms.
  WorkingSetSolver(const Matrix& design, const Family& family, const Penalty& penalty);

  /// As for ActiveSetSolver.
  [[nodiscard]] double null_lambda() const { return null_lambda_; }
  [[nodiscard]] double lambda_max() const { return lambda_max_; }
  [[nodiscard]] Index unpenalized_count() const { return unpenalized_count_; }
  /// The groups that may be nonzero, the unpenalized ones first.
  [[nodiscard]] const PenaltyGroups& groups() const { return all_; }

  /// Iterates from `start`, a full coefficient vector within the limits, until all KKT residuals
  /// are at most tolerance · λ, or within roundoff of 0.
  SolveStatus solve(double lambda, double tolerance, const Vector& start);
  /// `coefficients` + `change`, without leaving the face of `coefficients`.
  [[nodiscard]] Vector extrapolate(const Vector& coefficients, const Vector& change) const;
  /// A set of integers that is equal for the full coefficient vectors of one face. It has one for
  /// each coefficient of a group that is not at a kink.
  [[nodiscard]] Indices classify(const Vector& coefficients) const;

  // The remaining functions describe the last solution.

  [[nodiscard]] const Loss& loss() const { return *loss_; }
  /// The full coefficient vector.
  [[nodiscard]] const Vector& coefficients() const { return coefficients_; }
  /// The unpenalized terms, and then those that are not 0.
  [[nodiscard]] Indices list_terms() const;
  /// The largest Euclidean norm of a group's KKT residuals, divided by λ.
  [[nodiscard]] double compute_kkt_error() const;
  [[nodiscard]] double compute_penalty() const { return working_.compute_value(values_); }
  /// It counts the unpenalized terms, and no coefficient that is at a limit.
  double compute_degrees_of_freedom();
  /// g'A⁻¹g. For the lasso, that is the decrease in the mean deviance that a Newton step towards
  /// the unpenalized refit predicts.
  double compute_newton_decrement();

  struct Tangent {
    /// db/dλ, as a full coefficient vector.
    Vector slopes;
    /// The nearest λ on either side at which it leaves the face, up to a factor of 2.
    double knot_above;
    double knot_below;
  };
  Tangent compute_tangent();

 private:
  /// A face within the working set.
  struct WorkingFace {
    Indices positions;
    Face face;
    Vector loss_diagonal;
    [[nodiscard]] FaceSystem system() const { return {face, loss_diagonal}; }
  };

  /// For each term of a lasso, whether it duplicates an earlier one, and so can stay 0.
  [[nodiscard]] std::vector<bool> find_redundant_terms() const;
  void find_lambda_max();
  /// The groups that are not at a kink in a full coefficient vector, in increasing order.
  [[nodiscard]] Indices list_smooth_groups(const Vector& coefficients) const;
  void set_working_set(Indices groups);
  /// The groups outside the working set whose dual norm exceeds `level`, and those norms.
  std::pair<Indices, std::vector<double>> screen_groups(double level);
  /// Moves to `values`, and updates the gradient.
  void evaluate(Vector values);
  void invalidate_diagonal();
  /// On the working set. An entry is computed on first use after invalidate_diagonal.
  const Vector& get_hessian_diagonal();
  [[nodiscard]] double estimate_roundoff_error() const;
  /// The KKT residual that each coefficient of the working set may have.
  [[nodiscard]] Vector compute_tolerances(double tolerance) const;

  SolveStatus minimize(double tolerance);
  [[nodiscard]] Indices select_entering_groups(const Vector& residuals,
                                               const Vector& tolerances) const;
  /// Of the groups that are not at a kink, and of `entering_groups`.
  WorkingFace make_face(const Indices& entering_groups = {});
  /// Whether the working set is sparse and large, and its model one for CoordinateDescent.
  [[nodiscard]] bool prefers_coordinate_descent() const;
  Vector run_coordinate_descent(const Vector& tolerances);
  Vector take_newton_step(const Vector& residuals, const Vector& tolerances);
  /// Tries the points propose(t) for decreasing t ≤ 1, and returns whether one was accepted.
  bool run_line_search(const std::function<Vector(double)>& propose, int max_trials);

  const Matrix& design_;
  const Penalty& penalty_;
  std::unique_ptr<Loss> loss_;
  FaceNewton newton_;
  std::optional<CoordinateDescent<1>> descent_;
  /// The independent unpenalized terms come first.
  PenaltyGroups all_;
  Index unpenalized_count_ = 0;
  /// The groups without an L1 weight, which are in every working set.
  Indices permanent_groups_;
  /// For each other coefficient, its group in `all_`, or −1 if it is always 0.
  Indices group_indices_;
  /// A group's dual norm exceeds λ only if some |g_j| exceeds λ times this.
  Vector screening_thresholds_;
  double lambda_max_ = 0;
  double null_lambda_ = 0;
  double residual_scale_ = 0;

  double lambda_ = 0;
  Vector coefficients_;
  /// The zero groups that may enter at the next λ.
  Indices strong_groups_;
  /// In increasing order.
  Indices working_groups_;
  PenaltyGroups working_;
  /// b, g and the diagonal of the loss's Hessian on the working set.
  Vector values_;
  Vector negative_gradient_;
  Vector hessian_diagonal_;
  bool is_diagonal_stale_ = true;
  /// That diagonal by coefficient, with 0 where it is not known.
  Vector known_curvatures_;
  /// Whether an entry costs far more than a product with its column, as for a partial likelihood on
  /// sparse columns. It is then kept until λ has halved from `diagonal_lambda_`.
  bool is_diagonal_expensive_;
  double diagonal_lambda_ = kInfinity;
  /// The largest entry of the last diagonal.
  double max_curvature_ = 1;
};

}  // namespace riata
