#include "data/duplicates.hpp"

#include <cmath>

#include "core/random.hpp"

namespace riata {

// Duplicates have the same absolute inner product with a random vector, so sorting by it makes
// them adjacent. The cost is O(np + p log p).
void diagnose_duplicates(const Matrix& design, const Indices& columns,
                         std::vector<Diagnostic>& diagnostics) {
  constexpr std::size_t kMaxDiagnosticCount = 20;
  constexpr double kTolerance = 1e-9;
  Random random(0, StreamId::kHash, 0);
  Vector probe(design.row_count());
  for (double& value : probe) value = random.uniform() - 0.5;
  const Vector keys = -design.multiply_transpose(columns, probe).cwiseAbs();
  const Indices order = argsort_descending(keys);
  const double column_norm = std::sqrt(static_cast<double>(design.row_count()));

  const std::size_t max_size = diagnostics.size() + kMaxDiagnosticCount;
  for (Index current = 0, next = 1; next < keys.size() && diagnostics.size() < max_size;
       current = next++) {
    const auto is_close = [&] {
      return next < keys.size() &&
             keys[order[current]] - keys[order[next]] < kTolerance * column_norm;
    };
    if (!is_close()) continue;
    Indices duplicates{columns[order[current]]};
    const Vector first = design.copy_column(duplicates[0]);
    for (; is_close(); ++next) {
      const Vector other = design.copy_column(columns[order[next]]);
      const double distance = std::min((first - other).norm(), (first + other).norm());
      if (distance < kTolerance * column_norm) duplicates.push_back(columns[order[next]]);
    }
    if (duplicates.size() == 1) continue;
    std::ranges::sort(duplicates);
    diagnostics.push_back({"DUPLICATE_COLUMNS",
                           "{columns} hold the same information, so nothing can tell them apart.",
                           duplicates});
  }
}

}  // namespace riata
