// Random problems, and the golden files.
#pragma once

#include <boost/property_tree/json_parser.hpp>
#include <cmath>
#include <string>

#include "jobs/scenario.hpp"
#include "solver/problem.hpp"

namespace riata {

using Json = boost::property_tree::ptree;

inline Json read_golden(const std::string& name) {
  Json json;
  boost::property_tree::read_json(RIATA_ROOT "/tests/golden/" + name + ".json", json);
  return json;
}

inline void ignore_progress(Index /*done*/, Index /*total*/) {}

/// Correlated columns, of which the first three have an effect.
inline Dataset make_random_data(const std::string& family, Index row_count, Index column_count,
                                int seed) {
  Scenario scenario{.family = family,
                    .row_count = row_count,
                    .coefficients = Vector::Zero(column_count),
                    .correlation = 0.6};
  scenario.coefficients.head(3) << 0.9, -0.6, 0.4;
  return draw_dataset(scenario, seed, 0);
}

inline Eigen::MatrixXd make_random_matrix(Index row_count, Index column_count, int seed) {
  return make_random_data("gaussian", row_count, column_count, seed).x;
}

/// Standard normal values.
inline Vector make_random_vector(Index size, int seed) {
  Random random(seed, StreamId::kHash, 2);
  Vector values(size);
  for (double& value : values) value = random.normal();
  return values;
}

inline double compute_max_difference(const Vector& a, const Vector& b) {
  return a.size() == b.size() ? (a - b).lpNorm<Eigen::Infinity>() : kInfinity;
}

}  // namespace riata
