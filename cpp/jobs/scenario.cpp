#include "jobs/scenario.hpp"

#include <cmath>

#include "core/checks.hpp"
#include "family/family.hpp"

namespace riata {

void Scenario::validate() const {
  check_positive("design.sigma", distribution.sigma);
  check_positive("design.theta", distribution.theta);
  check_option(distribution.censoring >= 0 && distribution.censoring < 1, "design.censoring",
               distribution.censoring, "at least 0 and below 1");
  check_option(std::abs(correlation) < 1, "design.correlation", correlation, "between −1 and 1");
  check_non_negative("design.sharedVariance", shared_variance);
  check_option(std::isfinite(intercept), "design.intercept", intercept, "finite");
  for (const double value : coefficients)
    check_option(std::isfinite(value), "design.coefficients", value, "finite");
}

double Scenario::compute_variance(const Vector& d) const {
  double sum = 0;
  double weighted_prefix = 0;
  for (const double value : d) {
    sum += value * (value + 2 * weighted_prefix);
    weighted_prefix = correlation * (weighted_prefix + value);
  }
  return sum / (is_uniform ? 12 : 1) + shared_variance * d.sum() * d.sum();
}

RawMatrix Dataset::to_raw_matrix() const {
  RawMatrix raw(x.rows(), x.cols());
  std::copy_n(x.data(), x.size(), raw.cells(0, x.cols()).begin());
  return raw;
}

Dataset draw_dataset(const Scenario& scenario, double seed, Index replicate) {
  Random random(seed, StreamId::kData, replicate);
  const Index row_count = scenario.row_count;
  Dataset data{Eigen::MatrixXd(row_count, scenario.coefficients.size()),
               Vector::Constant(row_count, scenario.intercept)};
  Vector shared(row_count);
  for (double& value : shared) value = std::sqrt(scenario.shared_variance) * random.normal();
  Vector autoregressive = Vector::Zero(row_count);
  for (Index j = 0; j < data.x.cols(); ++j) {
    const double innovation_scale =
        j == 0 ? 1 : std::sqrt(1 - scenario.correlation * scenario.correlation);
    for (double& value : autoregressive)
      value = scenario.correlation * value +
              innovation_scale * (scenario.is_uniform ? random.uniform() - 0.5 : random.normal());
    Vector column = autoregressive + shared;
    if (scenario.scales_columns) {
      column.array() -= column.mean();
      column *= std::sqrt(to_double(row_count - 1) / column.squaredNorm());
    }
    data.x.col(j) = column;
    data.y += scenario.coefficients[j] * column;
  }
  const FamilyDefinition& family = find_family(scenario.family);
  if (family.has_status) data.status.resize(row_count);
  if (scenario.distribution.trials > 1)
    data.trials.setConstant(row_count, scenario.distribution.trials);
  for (Index row = 0; row < row_count; ++row) {
    const auto [y, status] = family.draw_response(data.y[row], scenario.distribution, random);
    data.y[row] = y;
    if (family.has_status) data.status[row] = status;
  }
  return data;
}

}  // namespace riata
