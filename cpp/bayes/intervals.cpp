#include "bayes/intervals.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <map>
#include <span>

#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr Index kSeparateModelCount = 32;

}  // namespace

CoefficientMixture::CoefficientMixture(Scorer& scorer, const std::vector<Indices>& draws,
                                       const Vector& variance_ratios, double degrees_of_freedom,
                                       const Progress& progress)
    : distribution_(degrees_of_freedom) {
  std::map<Indices, double> probabilities;
  for (const Indices& model : draws) probabilities[model] += 1 / to_double(std::ssize(draws));
  std::vector<Model> models;
  Vector weights(std::ssize(probabilities));
  for (const auto& [blocks, probability] : probabilities) {
    progress(0, 1);
    scorer.set_model(blocks);
    weights[std::ssize(models)] = probability;
    CoefficientDistribution& distribution =
        models.emplace_back(scorer.compute_distribution(), probability).distribution;
    const Vector scales = variance_ratios(distribution.terms).cwiseSqrt();
    for (Index j = 0; j < scales.size(); ++j)
      distribution.covariance.col(j).array() *= scales[j] * scales.array();
    append(terms_, distribution.terms);
  }
  std::ranges::sort(terms_);
  terms_.erase(std::ranges::unique(terms_).begin(), terms_.end());
  for (const Index i : argsort_descending(weights)) {
    for (Index& term : models[i].distribution.terms)
      term = std::ranges::lower_bound(terms_, term) - terms_.begin();
    models_.push_back(std::move(models[i]));
  }
  if (std::ssize(models_) > kSeparateModelCount) merge_rare_models();
}

// Centering the terms that most models have avoids cancellation, and keeps the moments sparse.
void CoefficientMixture::merge_rare_models() {
  const auto rare = std::span(models_).subspan(kSeparateModelCount);
  const Index size = std::ssize(terms_);
  MergedModels& merged = rare_models_;
  Vector inclusion = Vector::Zero(size);
  merged.mean = inclusion;
  for (const Model& model : rare) merged.probability += model.probability;
  for (const auto& [distribution, probability] : rare) {
    const double weight = probability / merged.probability;
    inclusion(distribution.terms).array() += weight;
    merged.mean(distribution.terms) += weight * distribution.mean;
    merged.noise_variance += weight * distribution.noise_variance;
  }
  merged.center = (inclusion.array() > 0.5).select(merged.mean, 0);
  merged.mean -= merged.center;
  Indices centered_terms = make_index_range(size);
  std::erase_if(centered_terms, [&](Index j) { return merged.center[j] == 0; });

  boost::unordered_flat_map<std::uint64_t, Index> entries;
  for (const auto& [distribution, probability] : rare) {
    Indices terms = distribution.terms;
    const Index own_count = std::ssize(terms);
    append(terms, sorted_difference(centered_terms, terms));
    Vector deviation = -merged.center(terms);
    deviation.head(own_count) += distribution.mean;
    for (Index a = 0; a < deviation.size(); ++a) {
      for (Index b = 0; b <= a; ++b) {
        const auto [column, row] = std::minmax(terms[a], terms[b]);
        const auto [entry, is_new] = entries.try_emplace(
            static_cast<std::uint64_t>(row) * size + column, std::ssize(merged.rows));
        if (is_new) {
          merged.rows.push_back(row);
          merged.columns.push_back(column);
          merged.second_moments.push_back(0);
        }
        const double moment =
            deviation[a] * deviation[b] + (a < own_count ? distribution.covariance(a, b) : 0);
        merged.second_moments[entry->second] +=
            (a == b ? 1 : 2) * moment * probability / merged.probability;
      }
    }
  }
}

MixtureComponent CoefficientMixture::make_component(const Model& model, const Vector& x,
                                                    double noise_factor) {
  const CoefficientDistribution& distribution = model.distribution;
  const Vector values = x(distribution.terms);
  double variance = noise_factor * distribution.noise_variance;
  for (Index j = 0; j < values.size(); ++j) {
    if (values[j] != 0)
      variance += values[j] * dot(&distribution.covariance(0, j), values.data(), values.size());
  }
  return {dot(values, distribution.mean), std::sqrt(std::max(variance, 0.0)), model.probability};
}

std::pair<double, double> CoefficientMixture::compute_interval(
    const std::vector<MixtureComponent>& components, double zero_mass, double level) const {
  const double tail = (1 - level) / 2;
  return {compute_mixture_quantile(distribution_, components, zero_mass, tail),
          compute_mixture_quantile(distribution_, components, zero_mass, 1 - tail)};
}

std::pair<double, double> CoefficientMixture::compute_contrast_interval(const Vector& x,
                                                                        double level) const {
  std::vector<MixtureComponent> components;
  double zero_mass = 0;
  for (const Model& model : models_) {
    if (std::ranges::all_of(model.distribution.terms, [&](Index j) { return x[j] == 0; })) {
      zero_mass += model.probability;
    } else {
      components.push_back(make_component(model, x, 0));
    }
  }
  return compute_interval(components, zero_mass, level);
}

std::pair<double, double> CoefficientMixture::compute_prediction_interval(
    const Vector& x, double level, double noise_factor) const {
  std::vector<MixtureComponent> components;
  components.reserve(kSeparateModelCount + 1);
  for (Index i = 0; i < std::min(std::ssize(models_), kSeparateModelCount); ++i)
    components.push_back(make_component(models_[i], x, noise_factor));
  if (const MergedModels& merged = rare_models_; merged.probability > 0) {
    const double mean = dot(merged.mean, x);
    double variance = noise_factor * merged.noise_variance - mean * mean;
    for (std::size_t i = 0; i < merged.rows.size(); ++i)
      variance += merged.second_moments[i] * x[merged.rows[i]] * x[merged.columns[i]];
    components.push_back(
        {dot(merged.center, x) + mean, std::sqrt(std::max(variance, 0.0)), merged.probability});
  }
  return compute_interval(components, 0, level);
}

}  // namespace riata
