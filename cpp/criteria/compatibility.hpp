#pragma once

#include <optional>
#include <string_view>

#include "solver/problem.hpp"

namespace riata {

// The criteria that are not in kCriteria, since they are not functions of one ModelStatistics.
inline constexpr const char* kBayesFactorCriterion = "bayesFactor";
inline constexpr const char* kCvMinCriterion = "cvMin";
inline constexpr const char* kCvOneStandardErrorCriterion = "cv1se";

/// Why `criterion` is undefined for the family and penalty of `problem`, as the end of a sentence
/// that starts with its name. There is no reason if it is defined. Throws for an unknown name.
std::optional<std::string_view> find_unsupported_reason(const Problem& problem,
                                                        std::string_view criterion,
                                                        bool has_cross_validation);

}  // namespace riata
