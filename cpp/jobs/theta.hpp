#pragma once

#include <memory>

#include "solver/problem.hpp"

namespace riata {

/// Returns `problem`, with an estimate of Response::theta if its family has one and none is given.
///
/// θ is the joint maximum likelihood estimate in the full model, if that has at least 10 rows for
/// each candidate. Otherwise it is that of the set along a coarse lasso path whose refit minimizes
/// −2 log-likelihood + k log n + 2 log C(p, k).
std::shared_ptr<const Problem> estimate_theta(std::shared_ptr<const Problem> problem);

}  // namespace riata
