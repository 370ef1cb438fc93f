#pragma once

#include "bayes/evidence/model_check.hpp"

namespace riata {

/// A global score test of the columns outside the model, at the level 0.5%. The statistic is the
/// sum of their squared partial correlations with the residual. Its null distribution is taken as
/// a scaled χ² with the mean and variance of 32 random residual vectors. Cost: O(np) per vector.
bool has_weak_effects(const ModelCheck& check, Sweep& sweep);

}  // namespace riata
