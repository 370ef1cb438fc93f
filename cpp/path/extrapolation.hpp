#pragma once

#include <vector>

#include "core/types.hpp"
#include "solver/active_set_solver.hpp"

namespace riata {

/// Warm starts by quadratic Lagrange extrapolation in λ of the last three solutions, while the
/// active set is unchanged.
class Extrapolation {
 public:
  explicit Extrapolation(ActiveSetSolver& solver) : solver_(solver) {}

  /// Stores the solver's current point as the solution at `lambda`.
  void record(double lambda);
  /// Moves the solver to the extrapolation at `lambda`, if that is stable and changes no sign.
  void warm_start(double lambda);

 private:
  struct Solution {
    double lambda;
    Vector values;
  };

  ActiveSetSolver& solver_;
  Indices terms_;
  std::vector<Solution> history_;
};

}  // namespace riata
