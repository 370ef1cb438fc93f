#include "jobs/simulate.hpp"

#include <gtest/gtest.h>

#include "support.hpp"

namespace riata {
namespace {

TEST(Study, TheOracleSelectsTheTrueModel) {
  Study study{
      .scenario = {.family = "binomial", .row_count = 60, .coefficients = Vector::Unit(4, 1) * 2}};
  study.selection.cv = {{.fold_count = 3}, "auc"};
  const StudyResult result = merge_study(study,
                                         {run_study_replicate(study, 0, ignore_progress),
                                          run_study_replicate(study, 1, ignore_progress)},
                                         ignore_progress);
  EXPECT_EQ(result.performances.back().name, "oracle");
  EXPECT_EQ(result.performances.back().means[0], 1);
  EXPECT_EQ(result.performances.back().sizes[1], 2);
}

}  // namespace
}  // namespace riata
