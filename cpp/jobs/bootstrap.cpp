#include "jobs/bootstrap.hpp"

#include <memory>
#include <utility>

#include "numeric/kernels.hpp"
#include "resample/tasks.hpp"

namespace riata {
namespace {

/// Whether a copy of the drawn rows is a valid problem, and is faster than weights of 0.
bool should_copy_rows(const Problem& problem) {
  const ProblemOptions& options = problem.options;
  return !problem.family->traits().has_quadratic_loss && problem.design.stack_count() == 1 &&
         problem.design.compute_stored_fraction() == 1 && options.get_resampling_groups().empty() &&
         options.response.strata.empty();
}

std::unique_ptr<Problem> make_resample(const Problem& problem, const Vector& counts) {
  if (!should_copy_rows(problem))
    return std::make_unique<Problem>(problem, counts, problem.options.l1_ratio);
  const Indices rows = find_indices_above(counts, 0, counts);
  ProblemOptions options = problem.options;
  options.frequencies = counts;
  Response& response = options.response;
  for (Vector* values : {&options.weights, &options.frequencies, &response.y, &response.offset,
                         &response.exposure, &response.trials, &response.status, &response.start}) {
    if (values->size() > 0) *values = gather(*values, rows);
  }
  RawMatrix raw(std::ssize(rows), problem.design.column_count());
  for (Index j = 0; j < raw.column_count(); ++j)
    raw.column(j) = gather(problem.design.unstandardize_column(j), rows);
  return std::make_unique<Problem>(std::move(raw), std::move(options));
}

}  // namespace

TaskResult run_bootstrap_replicate(const Problem& problem, const StratifiedSampler& sampler,
                                   SelectOptions options, double seed, Index replicate,
                                   const Progress& progress) {
  Random random(seed, StreamId::kResample, replicate);
  options.keeps_path = false;
  if (options.cv) {
    options.cv->seed = to_double(random.uniform_int(1 << 30));
    options.cv->keeps_rows_whole = true;
  }
  return run_task([&] {
    const auto resample = make_resample(problem, sampler.draw_bootstrap(random));
    std::vector<double> output;
    for (const Choice& choice : select(*resample, options, progress).choices) {
      output.push_back(to_double((choice.values.array() != 0).count()));
      for (Index i = 0; i < choice.values.size(); ++i) {
        if (choice.values[i] != 0)
          output.insert(output.end(), {to_double(choice.terms[i]), choice.values[i]});
      }
    }
    return to_vector(output);
  });
}

}  // namespace riata
