#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "core/checks.hpp"
#include "criteria/criterion.hpp"
#include "path/model_statistics.hpp"
#include "support.hpp"

namespace riata {
namespace {

std::vector<std::string> split_fields(std::string line) {
  std::erase_if(line, [](char c) { return c == '"' || c == '\r'; });
  std::vector<std::string> fields;
  std::istringstream stream(line);
  for (std::string field; std::getline(stream, field, ',');) fields.push_back(field);
  return fields;
}

/// The terms and response of a golden case.
Dataset read_case(const Json& expected) {
  std::ifstream file(RIATA_ROOT "/examples/data/" + expected.get<std::string>("file"));
  std::vector<std::vector<std::string>> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(split_fields(line));
  const auto column = [&](const std::string& term) {
    const std::size_t separator = term.find('=');
    const auto column_index =
        std::ranges::find(lines[0], term.substr(0, separator)) - lines[0].begin();
    Vector values(std::ssize(lines) - 1);
    for (Index i = 0; i < values.size(); ++i) {
      const std::string& cell = lines[i + 1][column_index];
      values[i] = separator == std::string::npos ? std::stod(cell)
                                                 : (cell == term.substr(separator + 1) ? 1 : 0);
    }
    return values;
  };
  const Json& terms = expected.get_child("columns");
  Dataset data{Eigen::MatrixXd(lines.size() - 1, terms.size()),
               column(expected.get<std::string>("y"))};
  for (Index j = 0; const auto& term : terms) data.x.col(j++) = column(term.second.data());
  return data;
}

TEST(Criteria, GiveTheGoldenScores) {
  const Json cases = read_golden("criteria").get_child("cases");
  for (const auto& entry : cases) {
    const Json& expected = entry.second;
    const Dataset data = read_case(expected);
    const Problem problem(data.to_raw_matrix(),
                          {.family = expected.get<std::string>("family"), .response = {data.y}});
    CriterionContext context{.sample_size = to_double(data.x.rows()),
                             .informative_size = to_double(data.x.rows()),
                             .candidate_count = to_double(data.x.cols()),
                             .dispersion = expected.get<double>("dispersion")};
    context.options.fbc_beta = expected.get("options.fbc.beta", context.sample_size);
    context.options.fbc_r = expected.get("options.fbc.r", 1.0);
    context.options.cml_gamma = expected.get("options.cmlGamma", 1.0);
    for (const auto& point : expected.get_child("points")) {
      const auto lambda = point.second.get<double>("lambda");
      ActiveSetSolver solver(problem.design, *problem.family, *problem.penalty);
      const SolveStatus status = solver.solve(lambda, kTightTolerance);
      solver.active().hessian().refactorize(Precision::kFloat64);
      const ModelStatistics model = compute_model_statistics(
          problem, solver, make_path_point(problem, solver, lambda, status));
      for (const auto& [name, score] : point.second.get_child("scores")) {
        EXPECT_NEAR(find_by_name(kCriteria, name, "criterion").score(model, context),
                    score.get_value<double>(), 1e-6)
            << expected.get<std::string>("name") << " " << name << " " << lambda;
      }
    }
  }
}

}  // namespace
}  // namespace riata
