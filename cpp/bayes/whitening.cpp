#include "bayes/whitening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace riata {

template <class Action>
void GroupBasis::for_each_row(Action action) const {
  for (Index row = 0; row < directions_[0].size();) {
    for (const Index group : groups_.indices) action(row++, group);
  }
}

// Gram–Schmidt within each group. Components are in order of predictor, and then of group.
GroupBasis::GroupBasis(const RowGroups& groups, std::vector<Vector> intercepts)
    : groups_(groups), loadings_(Vector::Zero(std::ssize(intercepts) * groups.group_count())) {
  for (Vector& intercept : intercepts) {
    if (!directions_.empty()) add_components(-compute_components(intercept), intercept);
    double* squares = &loadings_[std::ssize(directions_) * groups.group_count()];
    Vector& direction = directions_.emplace_back(std::move(intercept));
    for_each_row(
        [&](Index row, Index group) { squares[group] += direction[row] * direction[row]; });
    for_each_row([&](Index row, Index group) {
      direction[row] = squares[group] > 0 ? direction[row] / std::sqrt(squares[group]) : 0;
    });
  }
  const Vector counts = tile(groups.counts, std::ssize(directions_));
  const double mean_weight = loadings_.sum() / counts.sum();
  for (Index g = 0; g < loadings_.size(); ++g)
    loadings_[g] = loadings_[g] > 0 ? std::sqrt(loadings_[g] / counts[g] / mean_weight) : 0;
}

Vector GroupBasis::compute_components(const Vector& v) const {
  Vector components = Vector::Zero(loadings_.size());
  for (double* sums = components.data(); const Vector& direction : directions_) {
    for_each_row([&](Index row, Index group) { sums[group] += direction[row] * v[row]; });
    sums += groups_.group_count();
  }
  return components;
}

void GroupBasis::add_components(const Vector& components, Vector& v) const {
  for (const double* factors = components.data(); const Vector& direction : directions_) {
    for_each_row([&](Index row, Index group) { v[row] += direction[row] * factors[group]; });
    factors += groups_.group_count();
  }
}

// A component of c copies is √c times that of one, so c scales the loading and the inverse gain.
InnovationFilter::InnovationFilter(const GroupBasis& basis, RandomEffect effect)
    : correlation_(effect.correlation), steps_(basis.loadings().size()) {
  const double persistence = correlation_ * correlation_;
  double variance = effect.variance_ratio;
  for (Index g = 0; Step& step : steps_) {
    const double loading = basis.loadings()[g];
    const double count = loading > 0 ? basis.groups().counts[g % basis.groups().group_count()] : 1;
    const double precision = 1 / (1 + loading * loading * variance);
    const double root = std::sqrt(count);
    step = {loading * root, variance * loading * precision / root, std::sqrt(precision), count};
    variance = persistence * variance * precision + (1 - persistence) * effect.variance_ratio;
    ++g;
  }
}

Vector InnovationFilter::apply(Vector components) const {
  double state = 0;
  for (Index g = 0; const Step& step : steps_) {
    const double innovation = components[g] - step.loading * state;
    components[g++] = innovation * step.inverse_deviation;
    state = correlation_ * (state + step.gain * innovation);
  }
  return components;
}

Vector InnovationFilter::apply_transpose(Vector innovations) const {
  double adjoint = 0;
  for (Index g = innovations.size() - 1; g >= 0; --g) {
    const Step& step = steps_[g];
    adjoint *= correlation_;
    innovations[g] = innovations[g] * step.inverse_deviation + step.gain * adjoint;
    adjoint -= step.loading * innovations[g];
  }
  return innovations;
}

double InnovationFilter::compute_log_determinant() const {
  double total = 0;
  for (const Step& step : steps_) total -= 2 * step.count * std::log(step.inverse_deviation);
  return total;
}

Whitening::Whitening(const WorkingWeights& working) : Whitening(working.weights) {
  if (working.groups == nullptr) return;
  Vector sums = Vector::Zero(std::ranges::max(*working.groups) + 1);
  for (Index i = 0; const Index group : *working.groups) sums[group] += weights_[i++];
  for (double& sum : sums) sum = sum > 0 ? 1 / sum : 0;
  centering_ = {working.groups, sums, working.keeps_constant ? 1 / weights_.sum() : 0};
}

Whitening::Whitening(const Whitening& independent, GroupBasis basis, RandomEffect effect)
    : weights_(independent.weights_),
      roots_(independent.roots_),
      centering_(independent.centering_) {
  InnovationFilter filter(basis, effect);
  dependence_.emplace(std::move(basis), std::move(filter));
}

std::vector<Vector> Whitening::apply_to_intercepts(const Matrix& design) const {
  std::vector<Vector> intercepts(design.predictor_count());
  for (Index k = 0; Vector& intercept : intercepts)
    intercept = apply(design.copy_column(design.intercept_index() + k++));
  return intercepts;
}

Index Whitening::compute_rank() const {
  const Index row_count = (weights_.array() > 0).count();
  if (!centering_) return row_count;
  return row_count - (centering_->inverse_weights.array() > 0).count() +
         (centering_->inverse_total > 0 ? 1 : 0);
}

Vector Whitening::center(Vector v) const {
  if (!centering_) return v;
  const Indices& groups = *centering_->groups;
  Vector means = Vector::Zero(centering_->inverse_weights.size());
  for (Index i = 0; i < v.size(); ++i) means[groups[i]] += roots_[i] * v[i];
  const double overall_mean = means.sum() * centering_->inverse_total;
  means = means.cwiseProduct(centering_->inverse_weights).array() - overall_mean;
  for (Index i = 0; i < v.size(); ++i) v[i] -= roots_[i] * means[groups[i]];
  return v;
}

Vector Whitening::decorrelate(Vector v) const {
  if (!dependence_) return v;
  const Vector components = dependence_->basis.compute_components(v);
  dependence_->basis.add_components(dependence_->filter.apply(components) - components, v);
  return v;
}

Vector Whitening::apply(const Vector& v) const {
  return decorrelate(center(v.cwiseProduct(roots_)));
}

Vector Whitening::apply_to_weighted(const Vector& v) const {
  Vector scaled(v.size());
  for (Index i = 0; i < v.size(); ++i) scaled[i] = roots_[i] > 0 ? v[i] / roots_[i] : 0;
  return decorrelate(center(std::move(scaled)));
}

Vector Whitening::apply_transpose(Vector v) const {
  if (dependence_) {
    const Vector components = dependence_->basis.compute_components(v);
    dependence_->basis.add_components(dependence_->filter.apply_transpose(components) - components,
                                      v);
  }
  v = center(std::move(v));
  v.array() *= roots_.array();
  return v;
}

}  // namespace riata
