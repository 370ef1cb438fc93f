#include "path/solver_choice.hpp"

#include <algorithm>

#include "core/on_demand.hpp"
#include "path/grid_solver.hpp"
#include "path/homotopy_solver.hpp"
#include "path/working_set_path.hpp"

namespace riata {
namespace {

/// The largest order of ActiveSetSolver's factor.
Index bound_factor_size(const Problem& problem) {
  const Index row_count = problem.design.row_count();
  // Only a diagonal Hessian has the Woodbury form, whose order is the number of rows.
  if (problem.penalty->traits().l1_fraction == 0 && problem.family->as_separable() == nullptr)
    return problem.layout.coefficient_count();
  return std::min(problem.penalty->traits().is_strictly_convex ? 2 * row_count : row_count,
                  problem.layout.coefficient_count());
}

/// Whether at most half of the candidates' cells are not 0.
bool is_mostly_zero(const Problem& problem) {
  const Indices& candidates = problem.layout.candidates;
  double remaining = to_double(problem.design.row_count()) * to_double(std::ssize(candidates)) / 2;
  return std::ranges::all_of(candidates, [&](Index j) {
    return (remaining -= to_double(problem.design.count_nonzeros(j))) >= 0;
  });
}

/// A knot of the gaussian lasso costs O(k²), and any other a Hessian and several Newton steps.
bool can_afford_homotopy(const Problem& problem) {
  constexpr double kAlwaysAffordableSize = 150;
  constexpr double kMaxDenseSize = 2500;
  constexpr double kMaxSparseLinearSize = 1000;
  constexpr double kMaxSparseCurvedSize = 500;
  constexpr double kMaxSparseCurvedCellCount = 2e6;
  // Of rows × size³, which is proportional to the cost of a Hessian at every knot.
  constexpr double kMaxHessianWork = 2e11;
  const double row_count = to_double(problem.design.row_count());
  const double size = std::min(to_double(problem.layout.candidate_count()), row_count / 2);
  if (bound_factor_size(problem) > kMaxFactorSize || size > kMaxDenseSize) return false;
  if (size <= kAlwaysAffordableSize) return true;
  const bool is_quadratic = problem.family->traits().has_quadratic_loss;
  if (!is_quadratic && row_count * size * size * size > kMaxHessianWork) return false;
  const bool is_linear = is_quadratic && problem.penalty->traits().is_piecewise_linear;
  const bool is_small =
      is_linear ? size <= kMaxSparseLinearSize
                : size <= kMaxSparseCurvedSize && size * row_count <= kMaxSparseCurvedCellCount;
  return is_small || !is_mostly_zero(problem);
}

// For sparse columns, the factor's O(k²) per step soon exceeds the cost of the products.
bool uses_active_set(const Problem& problem) {
  constexpr double kSmallFactorSize = 400;
  if (problem.penalty->as_separable() == nullptr) return false;
  const double size = to_double(bound_factor_size(problem));
  const double values_per_column =
      problem.design.compute_stored_fraction() * to_double(problem.design.row_count());
  return size <= kMaxFactorSize && size <= std::max(2 * values_per_column, kSmallFactorSize);
}

}  // namespace

std::unique_ptr<PathSolver> make_grid_solver(const Problem& problem) {
  if (uses_active_set(problem)) return std::make_unique<GridSolver>(problem);
  require_full_module();
  return std::make_unique<WorkingSetPath>(problem, false);
}

bool visits_every_knot(const Problem& problem) {
  // Each knot of a group costs several solves, and every multinomial column is a group.
  const double max_cell_count = problem.layout.predictor_count > 1 ? 5e4 : 2e6;
  constexpr Index kMaxGroupCount = 300;
  if (problem.penalty->as_separable() != nullptr) return can_afford_homotopy(problem);
  const Index row_count = problem.design.row_count();
  return to_double(row_count) * to_double(problem.layout.candidate_count()) <= max_cell_count &&
         std::min(problem.penalty->make_groups().group_count(), row_count / 2) <= kMaxGroupCount;
}

std::unique_ptr<ModelPathSolver> make_model_path_solver(const Problem& problem) {
  const bool finds_knots = visits_every_knot(problem);
  if (finds_knots && problem.penalty->as_separable() != nullptr)
    return std::make_unique<HomotopySolver>(problem);
  require_full_module();
  return std::make_unique<WorkingSetPath>(problem, finds_knots);
}

}  // namespace riata
