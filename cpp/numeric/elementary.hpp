// exp and log over arrays, accurate to a few units in the last place.
#pragma once

#include "core/types.hpp"

namespace riata {

/// Replaces each value by its exponential. Arguments are clamped to ±700, so results are finite
/// and above 0.
void exp_in_place(double* values, Index length);

/// Replaces each value x by 1 / (1 + e^x), with the same clamp.
void logistic_tail_in_place(double* values, Index length);

/// Replaces each value x, from 0 to 1, by log(1 + x).
void log1p_in_place(double* values, Index length);

}  // namespace riata
