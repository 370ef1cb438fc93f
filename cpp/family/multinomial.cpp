// One of K classes: d_i = −2 log p_iy, where p_i is the softmax of the row's K linear predictors.
// η is stacked by class, as the rows of data/stacked_matrix.hpp are.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/checks.hpp"
#include "data/stacked_matrix.hpp"
#include "family/classification.hpp"
#include "family/family.hpp"
#include "numeric/elementary.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

constexpr std::array<std::string_view, 2> kMultinomialMeasures{"deviance", "class"};

/// A stacked vector as an n × K array.
using ClassArray = Eigen::Map<Eigen::ArrayXXd>;
using ConstClassArray = Eigen::Map<const Eigen::ArrayXXd>;

/// The sum over the classes of each row.
template <class Array>
Vector sum_classes(const Array& values) {
  Vector sums = values.col(0);
  for (Index c = 1; c < values.cols(); ++c) sums.array() += values.col(c);
  return sums;
}

/// exp(η − the row's largest η), that largest η, and the row's sum.
struct Exponentials {
  Exponentials(Vector eta, Index class_count) : values(std::move(eta)) {
    ClassArray array(values.data(), values.size() / class_count, class_count);
    maxima = array.col(0);
    for (Index c = 1; c < class_count; ++c) maxima = maxima.array().max(array.col(c));
    for (Index c = 0; c < class_count; ++c) array.col(c) -= maxima.array();
    exp_in_place(values.data(), values.size());
    sums = sum_classes(array);
  }

  Vector values;
  Vector maxima;
  Vector sums;
};

/// Each row has the block w (diag(p) − pp'), which is Σ w p_c p_d (e_c − e_d)(e_c − e_d)' over the
/// pairs of classes. A Gram matrix thus takes K(K − 1)/2 of the source's, with no cancellation.
class MultinomialHessian final : public PredictorHessian {
 public:
  MultinomialHessian(Vector probabilities, const Vector& weights, Index class_count)
      : storage_(std::move(probabilities)),
        probabilities_(storage_.data(), weights.size(), class_count),
        weights_(weights) {}

  [[nodiscard]] Vector multiply(const Vector& v) const override {
    Vector product = v;
    ClassArray array(product.data(), probabilities_.rows(), probabilities_.cols());
    const Vector means = sum_classes(probabilities_ * array);
    for (Index c = 0; c < array.cols(); ++c)
      array.col(c) = weights_.array() * probabilities_.col(c) * (array.col(c) - means.array());
    return product;
  }

  // A contrast takes three values, so its variance is a sum over the three pairs of them.
  [[nodiscard]] Vector compute_gram_diagonal(const Matrix& design,
                                             const Indices& terms) const override {
    return map_by_contrast(design, terms, [&](Index k, const Indices& columns) {
      const Eigen::ArrayXd below = sum_classes(probabilities_.leftCols(k + 1));
      const auto next = probabilities_.col(k + 1);
      const Eigen::ArrayXd above = (1 - below - next).max(0);
      const double size = to_double(k + 1);
      const Vector variances = below * next * ((size + 1) / size) +
                               above * (below + size * size * next) / (size * (size + 1));
      return design.source().compute_gram_diagonal(columns, variances.cwiseProduct(weights_));
    });
  }

  void add_gram_rows(const Matrix& design, const Indices& terms, Precision precision,
                     std::span<double* const> out) const override {
    const Index class_count = probabilities_.cols();
    std::vector<std::pair<Index, Index>> pairs;
    for (Index c = 0; c < class_count; ++c) {
      for (Index d = 0; d < c; ++d) pairs.emplace_back(c, d);
    }
    const auto get_component = [&](Index i) {
      // Under separation, the minimum weight keeps the Hessian positive definite.
      constexpr double kMinProduct = 1e-14;
      const auto [c, d] = pairs[i];
      return GramComponent{
          get_class_contrasts(c, class_count) - get_class_contrasts(d, class_count),
          weights_.array() * (probabilities_.col(c) * probabilities_.col(d)).max(kMinProduct)};
    };
    add_gram_components(design, terms, std::ssize(pairs), get_component, precision, out);
  }

 private:
  Vector storage_;
  ConstClassArray probabilities_;
  const Vector& weights_;
};

/// The fraction of the classes with the largest η that are not `observed`.
double score_class_error(const Vector& eta, Index row, Index observed, Index class_count) {
  constexpr double kTieTolerance = 1e-9;
  const auto row_eta = ConstClassArray(eta.data(), eta.size() / class_count, class_count).row(row);
  const double threshold = row_eta.maxCoeff() - kTieTolerance;
  return row_eta[observed] < threshold ? 1 : 1 - 1 / to_double((row_eta >= threshold).count());
}

class Multinomial final : public Family {
 public:
  /// `offset` is stacked, or empty.
  Multinomial(Indices classes, Vector offset, const Vector& weights, Index class_count)
      : Family({.class_count = class_count}, 0),
        classes_(std::move(classes)),
        offset_(std::move(offset)),
        weights_(weights) {}

  [[nodiscard]] double compute_mean_deviance(const Vector& eta) const override {
    return dot(weights_, compute_row_deviances(add_offset(eta), classes_));
  }

  [[nodiscard]] Vector compute_negative_gradient(const Vector& eta) const override {
    Vector residuals = compute_probabilities(eta, -weights_);
    for (Index i = 0; i < row_count(); ++i) residuals[get_observed_index(i)] += weights_[i];
    return residuals;
  }

  [[nodiscard]] std::unique_ptr<PredictorHessian> compute_hessian(
      const Vector& eta) const override {
    return std::make_unique<MultinomialHessian>(
        compute_probabilities(eta, Vector::Ones(row_count())), weights_, traits().class_count);
  }

  // This form is exact. A weight is kept above 0, so that dividing by its root is finite.
  [[nodiscard]] WorkingWeights compute_working_weights(const Vector& eta) const override {
    constexpr double kMinProbability = 1e-30;
    for (Index i = std::ssize(source_rows_); i < eta.size(); ++i)
      source_rows_.push_back(i % row_count());
    return {compute_probabilities(eta, weights_)
                .cwiseMax(kMinProbability * tile(weights_, traits().class_count)),
            &source_rows_};
  }

  // A row's whole term is at its observed class.
  [[nodiscard]] Vector compute_score_residuals(const Vector& eta, const Vector& v) const override {
    const Vector terms = compute_negative_gradient(eta).cwiseProduct(v);
    const Vector sums =
        sum_classes(ConstClassArray(terms.data(), row_count(), traits().class_count));
    Vector scores = Vector::Zero(eta.size());
    for (Index i = 0; i < row_count(); ++i) scores[get_observed_index(i)] = sums[i];
    return scores;
  }

  // A class's term is nonzero with probability p, so its fourth moment is 1/p times its squared
  // variance. 1/p − 2 leaves a margin for the negative correlation between the classes.
  [[nodiscard]] Vector compute_excess_kurtosis(const Vector& eta) const override {
    constexpr double kMinProbability = 1e-30;
    return compute_probabilities(eta, Vector::Ones(row_count()))
               .array()
               .max(kMinProbability)
               .inverse() -
           2;
  }

  /// `predictions.eta` is stacked.
  [[nodiscard]] std::optional<double> score_held_out(
      std::string_view measure, const HeldOutPredictions& predictions) const override {
    const auto& [rows, weights, held_out_eta] = predictions;
    const Index class_count = traits().class_count;
    Vector eta = held_out_eta;
    for (Index i = 0; offset_.size() > 0 && i < eta.size(); ++i)
      eta[i] += offset_[i / weights.size() * row_count() + rows[i % weights.size()]];
    const Indices classes = gather(classes_, rows);
    Vector losses = compute_row_deviances(eta, classes).cwiseMin(kMaxHeldOutDeviance);
    for (Index i = 0; measure == "class" && i < losses.size(); ++i)
      losses[i] = score_class_error(eta, i, classes[i], class_count);
    return dot(losses, weights) / weights.sum();
  }

  [[nodiscard]] Indices get_resampling_strata() const override { return classes_; }

 private:
  [[nodiscard]] Index row_count() const { return weights_.size(); }
  [[nodiscard]] Index get_observed_index(Index row) const {
    return classes_[row] * row_count() + row;
  }
  [[nodiscard]] Vector add_offset(Vector eta) const {
    if (offset_.size() > 0) eta += offset_;
    return eta;
  }

  /// p, times a factor for each row.
  [[nodiscard]] Vector compute_probabilities(const Vector& eta, const Vector& factors) const {
    Exponentials exponentials(add_offset(eta), traits().class_count);
    const Eigen::ArrayXd scales = factors.array() / exponentials.sums.array();
    ClassArray array(exponentials.values.data(), row_count(), traits().class_count);
    for (Index c = 0; c < array.cols(); ++c) array.col(c) *= scales;
    return std::move(exponentials.values);
  }

  [[nodiscard]] Vector compute_row_deviances(const Vector& eta, const Indices& classes) const {
    const Exponentials exponentials(eta, traits().class_count);
    Vector deviances(std::ssize(classes));
    for (Index i = 0; i < deviances.size(); ++i) {
      deviances[i] = 2 * (std::log(exponentials.sums[i]) +
                          (exponentials.maxima[i] - eta[classes[i] * deviances.size() + i]));
    }
    return deviances;
  }

  Indices classes_;
  Vector offset_;
  const Vector& weights_;
  /// For each stacked row, its row of the data. It is filled on first use.
  mutable Indices source_rows_;
};

void check_class_sizes(const Indices& classes, Index class_count,
                       const ObservationWeights& weights) {
  std::vector<Indices> class_rows(class_count);
  for (Index row = 0; const Index c : classes) class_rows[c].push_back(row++);
  for (Index c = 0; const Indices& rows : class_rows) {
    if (rows.empty()) {
      throw Error({"INVALID_RESPONSE", "{y} has no row of class " + format_number(to_double(c)) +
                                           ". Number the classes from 0 without gaps."});
    }
    if (gather(weights.normalized(), rows).sum() == 0) {
      throw Error({.code = "INVALID_RESPONSE",
                   .message = "{y} has {class} in row {row}, but none of its rows is fitted.",
                   .rows = {rows[0]}});
    }
    if (rows.size() == 1 && weights.count(rows[0]) == 1) {
      throw Error(
          {.code = "INVALID_RESPONSE",
           .message =
               "{y} has {class} only in row {row}, and each class needs at least 2 rows. Correct "
               "it, remove the row, or use the option event to compare one class with all others.",
           .rows = rows});
    }
    ++c;
  }
}

std::unique_ptr<Family> make_multinomial(Response response, const ObservationWeights& weights,
                                         bool /*has_intercept*/) {
  constexpr double kMaxClassCount = 100;
  check_rows(
      response.y, [](double y) { return y >= 0 && y < kMaxClassCount && y == std::floor(y); },
      "INVALID_RESPONSE", "{y}", "A multinomial response must be a class's index, from 0 to 99.");
  Indices classes(response.y.size());
  std::ranges::transform(response.y, classes.begin(),
                         [](double y) { return static_cast<Index>(y); });
  const Index class_count = std::ranges::max(classes) + 1;
  check(class_count > 1, "CONSTANT_RESPONSE",
        "{y} has one class in the rows used, and a multinomial model needs at least 2. Choose "
        "another response.");
  check_class_sizes(classes, class_count, weights);
  if (response.offset.size() == response.y.size() && response.offset.isZero(0))
    response.offset = {};
  check(response.offset.size() == 0 || response.offset.size() == class_count * response.y.size(),
        "INVALID_OFFSET",
        "{offset} must have a value for each row and class, as lassoPath's n × K by column, since "
        "one value for all classes of a row cancels in a multinomial model. Use the option force "
        "for a known predictor.");
  return std::make_unique<Multinomial>(std::move(classes), std::move(response.offset),
                                       weights.normalized(), class_count);
}

/// `eta` is the log odds of each class to the one before.
SimulatedResponse draw_class(double eta, const ResponseDistribution& distribution, Random& random) {
  Vector odds(distribution.class_count);
  const Index likeliest = eta > 0 ? odds.size() - 1 : 0;
  for (Index c = 0; c < odds.size(); ++c) odds[c] = std::exp(to_double(c - likeliest) * eta);
  return {to_double(random.sample_categorical(odds))};
}

/// The percentage of rows that are classified correctly. `eta` is stacked.
double compute_class_accuracy(const Vector& y, const Vector& eta, double /*model_error*/) {
  double error_count = 0;
  for (Index i = 0; i < y.size(); ++i)
    error_count += score_class_error(eta, i, static_cast<Index>(y[i]), eta.size() / y.size());
  return 100 * (1 - error_count / to_double(y.size()));
}

}  // namespace

extern const FamilyDefinition kMultinomialFamily{
    .name = "multinomial",
    .measures = kMultinomialMeasures,
    .make = make_multinomial,
    .stack_design = make_stacked_matrix,
    .draw_response = draw_class,
    .compute_simulation_error = compute_class_accuracy,
};

}  // namespace riata
