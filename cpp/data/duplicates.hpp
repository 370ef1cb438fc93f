#pragma once

#include <vector>

#include "core/diagnostic.hpp"
#include "data/matrix.hpp"

namespace riata {

/// Adds a diagnostic for each set of `columns` that are equal up to shift, scale and sign.
void diagnose_duplicates(const Matrix& design, const Indices& columns,
                         std::vector<Diagnostic>& diagnostics);

}  // namespace riata
