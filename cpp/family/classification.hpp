#pragma once

#include <cmath>

namespace riata {

/// As in glmnet, a held-out probability is at least 1e-5, so that one row cannot dominate the mean.
inline const double kMaxHeldOutDeviance = -2 * std::log(1e-5);

}  // namespace riata
