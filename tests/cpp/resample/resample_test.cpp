#include <gtest/gtest.h>

#include "resample/stratified_sampler.hpp"
#include "resample/tasks.hpp"
#include "support.hpp"

namespace riata {
namespace {

TEST(StratifiedSampler, FoldsPartitionAndResamplesKeepEachStratumSize) {
  for (const double frequency : {1.0, 3.0, 1e9}) {
    const Dataset data = make_random_data("binomial", 37, 3, 5);
    const Vector counts = Vector::Constant(37, frequency);
    const Problem problem(data.to_raw_matrix(),
                          {.family = "binomial", .response = {data.y}, .frequencies = counts});
    const StratifiedSampler sampler(problem, false);
    Vector total = Vector::Zero(37);
    for (Index fold = 0; fold < 5; ++fold) {
      const Vector held_out = sampler.draw_fold({1, StreamId::kFolds, 0}, 5, fold);
      EXPECT_NEAR(held_out.dot(data.y), counts.dot(data.y) / 5, 1 + 1e-3 * frequency);
      total += held_out;
    }
    EXPECT_EQ(total, counts);
    const Vector drawn = sampler.draw_bootstrap({1, StreamId::kResample, 0});
    EXPECT_EQ(drawn.sum(), counts.sum());
    EXPECT_EQ(drawn.dot(data.y), counts.dot(data.y));
    EXPECT_NE(drawn, counts);
  }
}

TEST(TaskResults, CountFailuresAndKeepTheFirstError) {
  const TaskResult failed = run_task([]() -> Vector { throw Error({"CODE", "The cause.", {4}}); });
  const TaskResult succeeded = run_task([] { return Vector::Ones(2); });
  const TaskResults results = collect_task_results({failed, succeeded, failed}, "folds");
  EXPECT_EQ(results.task_indices, Indices{1});
  EXPECT_EQ(results.outputs[0], Vector::Ones(2));
  const Diagnostic& failures = results.failures.value();
  EXPECT_TRUE(failures.message.starts_with("2 of the 3 folds"));
  EXPECT_TRUE(failures.message.ends_with("The cause."));
  EXPECT_EQ(failures.columns, Indices{4});
  EXPECT_THROW(collect_task_results({failed}, "folds"), Error);
}

}  // namespace
}  // namespace riata
