#include "criteria/compatibility.hpp"

#include "core/checks.hpp"
#include "criteria/criterion.hpp"

namespace riata {

std::optional<std::string_view> find_unsupported_reason(const Problem& problem,
                                                        std::string_view criterion,
                                                        bool has_cross_validation) {
  const PenaltyTraits& penalty = problem.penalty->traits();
  if (criterion == kCvMinCriterion || criterion == kCvOneStandardErrorCriterion) {
    if (!has_cross_validation) return "needs the option cv.";
    return std::nullopt;
  }
  if (criterion == kBayesFactorCriterion) {
    if (penalty.is_strictly_convex) {
      return "refits without the penalty, which would undo the grouping effect of l1Ratio below 1. "
             "Use cvMin, aic, bic or ebic.";
    }
    return std::nullopt;
  }
  const Scope scope = find_by_name(kCriteria, std::string(criterion), "criterion").scope;
  if (scope == Scope::kLasso && problem.layout.predictor_count > 1) {
    return "is defined by the lasso's Laplace prior, and a multinomial path is a group lasso. Use "
           "bayesFactor, cvMin, aic, bic or ebic.";
  }
  if (scope == Scope::kLasso && (penalty.has_groups || penalty.has_limits)) {
    return "is defined by the lasso's Laplace prior, which has neither groups nor limits. Use "
           "bayesFactor, cvMin, aic, bic or ebic.";
  }
  if (scope == Scope::kLasso && !penalty.is_lasso) {
    return "is defined by the lasso's Laplace prior, so it needs l1Ratio 1. Use cvMin, aic, bic or "
           "ebic.";
  }
  if (scope == Scope::kGaussian && !problem.family->traits().is_gaussian)
    return "is defined only for the gaussian family. Use aic, its equivalent.";
  return std::nullopt;
}

}  // namespace riata
