#pragma once

#include "solver/problem.hpp"

namespace riata {

/// The few rows whose deviance residuals at `predictor` are at least 5 times those of all other
/// rows. For a response without negative values, a row must also be 2.5 times as far from the
/// median on the log scale as any other row on its side, so that the tail of a skewed response is
/// kept. A response with under 10 rows away from its median has no outliers.
Indices find_outlier_rows(const Problem& problem, const Vector& predictor);

}  // namespace riata
