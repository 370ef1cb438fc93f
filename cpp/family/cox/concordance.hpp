#pragma once

#include <optional>

#include "family/family.hpp"

namespace riata {

/// 1 − Harrell's C. An event is compared with each row of its stratum that is at risk then and has
/// no event then, with the product of their weights. The pair is discordant if the event has the
/// lower η, and a tie counts ½. There is no value without such a pair. Cost: O(n log n).
std::optional<double> compute_survival_discordance(const Response& response,
                                                   const HeldOutPredictions& predictions);

}  // namespace riata
