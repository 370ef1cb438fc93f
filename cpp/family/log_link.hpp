// What the families with a log link share. poisson.cpp defines it.
#pragma once

#include "family/family.hpp"

namespace riata {

/// Validates counts, their offset and their exposure, and adds the exposure's logarithm to the
/// offset. Returns the intercept of the Poisson null model, or 0 without an intercept.
double prepare_counts(Response& response, const Vector& weights, bool has_intercept);

/// A Poisson count.
double draw_count(double log_mean, Random& random);

/// Σ (y − exp η)², as a FamilyDefinition::compute_simulation_error.
double compute_squared_error(const Vector& y, const Vector& eta, double model_error);

}  // namespace riata
