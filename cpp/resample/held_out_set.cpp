#include "resample/held_out_set.hpp"

#include <algorithm>

#include "numeric/kernels.hpp"

namespace riata {

HeldOutSet::HeldOutSet(const Problem& whole, const Problem& fold, const Vector& counts)
    : whole_(whole), fold_(fold), cached_columns_(fold.layout.coefficient_count()) {
  Vector unit_weights = Vector::Ones(counts.size());
  for (const Vector* factors : {&whole.options.weights, &whole.options.response.trials}) {
    if (factors->size() > 0) unit_weights.array() *= factors->array();
  }
  for (Index row = 0; row < counts.size(); ++row) {
    if (counts[row] > 0) rows_.push_back(row);
    whole_weight_ += unit_weights[row] * whole.weights.count(row);
  }
  weights_ = Vector(counts.cwiseProduct(unit_weights))(rows_);
  for (Index block = 0; block < fold.design.stack_count(); ++block) {
    for (const Index row : rows_) design_rows_.push_back(block * counts.size() + row);
  }
}

// A partial likelihood has no term for a single row. As in glmnet, the held-out deviance is that of
// all rows less that of the fitted rows, both at the fold's coefficients.
double HeldOutSet::compute_deviance_increase(const Indices& terms, const Vector& values) const {
  const Vector eta = fold_.design.multiply(terms, values);
  const auto compute_deviance = [&](const Problem& problem) {
    return problem.family->compute_mean_deviance(eta.array() -
                                                 dot(problem.weights.normalized(), eta));
  };
  const double fitted_weight = whole_weight_ - total_weight();
  return (whole_weight_ * compute_deviance(whole_) - fitted_weight * compute_deviance(fold_)) /
         total_weight();
}

Vector HeldOutSet::compute_predictor(const Indices& terms, const Vector& values) {
  // For sparse columns, a product with all rows is cheaper than dense copies of the held-out ones.
  if (2 * fold_.design.sum_stored_values(terms) <
      to_double(std::ssize(terms)) * to_double(fold_.design.source().row_count()))
    return gather(fold_.design.multiply(terms, values), design_rows_);
  std::vector<const double*> columns;
  for (const Index j : terms) {
    if (cached_columns_[j].size() == 0)
      cached_columns_[j] = fold_.design.copy_column(j, design_rows_);
    columns.push_back(cached_columns_[j].data());
  }
  Vector eta = Vector::Zero(std::ssize(design_rows_));
  gemv_columns(columns, values.data(), 0, eta.size(), eta.data());
  return eta;
}

std::optional<double> HeldOutSet::compute_loss(std::string_view measure, const Indices& terms,
                                               const Vector& values) {
  // The standard error squares the loss, which must not overflow.
  constexpr double kMaxLoss = 1e150;
  if (total_weight() == 0) return std::nullopt;
  if (measure == "deviance" && !fold_.family->traits().has_row_likelihood)
    return std::min(compute_deviance_increase(terms, values), kMaxLoss);
  const Vector eta = compute_predictor(terms, values);
  return fold_.family->score_held_out(measure, {rows_, weights_, eta}).transform([&](double loss) {
    return std::min(loss, kMaxLoss);
  });
}

}  // namespace riata
