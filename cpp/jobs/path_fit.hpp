#pragma once

#include <optional>
#include <vector>

#include "core/diagnostic.hpp"
#include "path/path.hpp"

namespace riata {

struct PathFit {
  Path path;
  std::vector<Diagnostic> diagnostics;
};

/// The bridge path with `exponent`, or without one the path of the problem's own penalty. An empty
/// `lambdas` means the default grid.
PathFit fit_path(const Problem& problem, std::optional<double> exponent, Vector lambdas,
                 const Progress& progress);

}  // namespace riata
