#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "resample/folds.hpp"
#include "resample/tasks.hpp"

namespace riata {

struct CrossValidationOptions : FoldOptions {
  std::string measure = "deviance";
};

/// Indices into the grid.
struct ChosenLambdas {
  Index min_index;
  /// The largest λ whose loss is within one standard error of the minimum.
  Index one_standard_error_index;
};

struct CrossValidationCurve {
  Vector lambda;
  /// Averaged over the repeats.
  Vector loss;
  Vector standard_error;
  ChosenLambdas chosen;
  std::vector<ChosenLambdas> repeats;
  std::optional<Diagnostic> failures;
};

/// K-fold cross-validation on the default grid. For fold losses e_f with weights w_f that sum to 1,
/// the loss is e = Σ w_f e_f, and its standard error √(Σ w_f (e_f − e)² / (K − 1)). Each fold of
/// each repeat is one task, which costs one path on the grid.
class CrossValidation {
 public:
  /// Validates `options`.
  CrossValidation(const Problem& problem, CrossValidationOptions options);

  [[nodiscard]] Index task_count() const { return folds_.task_count(); }
  /// The output is the fold's weight, followed by its loss at each λ.
  [[nodiscard]] TaskResult run(Index task, const Progress& progress) const;
  /// While the minimum is at the end of the grid, this extends the grid and scores the folds there.
  [[nodiscard]] CrossValidationCurve merge(std::vector<TaskResult> results,
                                           const Progress& progress) const;
  [[nodiscard]] CrossValidationCurve run_all(const Progress& progress) const;

 private:
  [[nodiscard]] TaskResult score_fold(Index task, const Vector& lambdas,
                                      const Progress& progress) const;
  /// Continues `grid` with the same spacing, for at most `decade_count` powers of 10.
  [[nodiscard]] Vector make_grid_extension(const Vector& grid, int decade_count) const;
  [[nodiscard]] CrossValidationCurve summarize(const Vector& grid,
                                               const std::vector<TaskResult>& results) const;

  const Problem& problem_;
  CrossValidationOptions options_;
  Folds folds_;
  Vector grid_;
};

}  // namespace riata
