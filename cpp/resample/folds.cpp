#include "resample/folds.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/checks.hpp"

namespace riata {

Folds::Folds(const Problem& problem, FoldOptions options, FoldCaller caller)
    : options_(std::move(options)), sampler_(problem, options_.keeps_rows_whole) {
  constexpr double kDefaultFoldCount = 10;
  const bool is_select = caller == FoldCaller::kSelect;
  const Vector stratum_sizes = sampler_.compute_stratum_sizes();
  const double size = stratum_sizes.sum();
  fold_count_ =
      options_.fold_ids.empty()
          ? options_.fold_count.value_or(static_cast<Index>(std::min(size, kDefaultFoldCount)))
          : std::ranges::max(options_.fold_ids) + 1;
  check(fold_count_ >= 2, "INVALID_OPTION", "Cross-validation requires at least 2 folds.");
  if (to_double(fold_count_) > size && options_.fold_ids.empty()) {
    throw Error(
        {"INVALID_OPTION",
         std::string("The option ") + (is_select ? "cv.folds" : "folds") + " is " +
             format_number(to_double(fold_count_)) + ", but there are only " + format_number(size) +
             (problem.options.get_resampling_groups().empty() ? " rows"
                                                              : " clusters or time points") +
             ". Use fewer folds."});
  }
  if (stratum_sizes.minCoeff() >= 2) return;
  throw Error(
      {"TOO_FEW_ROWS",
       std::string("Cross-validation requires at least 2 observations in each class of {y}; "
                   "the smallest class has 1. Add observations") +
           (is_select ? ", or set the option cv to false." : ".")});
}

Vector Folds::get_held_out_counts(Index task) const {
  const Index fold = task % fold_count_;
  if (options_.fold_ids.empty()) {
    return sampler_.draw_fold({options_.seed, StreamId::kFolds, task / fold_count_}, fold_count_,
                              fold);
  }
  Vector counts = sampler_.counts();
  for (Index row = 0; row < counts.size(); ++row) {
    if (options_.fold_ids[row] != fold) counts[row] = 0;
  }
  return counts;
}

}  // namespace riata
