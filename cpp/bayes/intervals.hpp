// Posterior intervals of linear combinations of the coefficients, from a mixture over drawn models:
// of t distributions if the variance is unknown, and otherwise of normal distributions.
#pragma once

#include <utility>
#include <vector>

#include "bayes/scorer.hpp"
#include "numeric/mixture.hpp"

namespace riata {

class CoefficientMixture {
 public:
  /// `draws` are models of the scorer's space. The variance of each standardized column's
  /// coefficient is multiplied by its entry of `variance_ratios`.
  CoefficientMixture(Scorer& scorer, const std::vector<Indices>& draws,
                     const Vector& variance_ratios, double degrees_of_freedom,
                     const Progress& progress);

  /// The columns that are in some model, in increasing order.
  [[nodiscard]] const Indices& terms() const { return terms_; }
  /// The central interval of x'b, where `x` has a value for each of terms(). The models that have
  /// none of its nonzero terms form a point mass at 0. Cost: O(k²) for each model that has one.
  [[nodiscard]] std::pair<double, double> compute_contrast_interval(const Vector& x,
                                                                    double level) const;
  /// The same for a dense `x`, plus noise of `noise_factor` times the model's variance. All but
  /// the 32 most probable models are one component with their exact mean and variance.
  [[nodiscard]] std::pair<double, double> compute_prediction_interval(const Vector& x, double level,
                                                                      double noise_factor) const;

 private:
  struct Model {
    /// Its terms are indices into terms().
    CoefficientDistribution distribution;
    double probability;
  };
  /// The moments of the coefficients over several models, as b − center.
  struct MergedModels {
    double probability = 0;
    double noise_variance = 0;
    Vector center;
    Vector mean;
    /// The nonzero entries of the lower triangle of E(b − center)(b − center)', doubled off the
    /// diagonal.
    Indices rows;
    Indices columns;
    std::vector<double> second_moments;
  };

  static MixtureComponent make_component(const Model& model, const Vector& x, double noise_factor);
  void merge_rare_models();
  [[nodiscard]] std::pair<double, double> compute_interval(
      const std::vector<MixtureComponent>& components, double zero_mass, double level) const;

  StudentTDistribution distribution_;
  Indices terms_;
  /// In decreasing order of probability.
  std::vector<Model> models_;
  MergedModels rare_models_;
};

}  // namespace riata
