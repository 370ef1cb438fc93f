// The contract of Family: the derivatives match finite differences, and the moments match draws.
#include <gtest/gtest.h>

#include "core/checks.hpp"
#include "family/links.hpp"
#include "family/separable_family.hpp"
#include "numeric/kernels.hpp"
#include "support.hpp"

namespace riata {
namespace {

struct FamilyImplementation {
  const char* family;
  /// The link, or for cox the variant.
  const char* variant;
  /// Null if the response comes from FamilyDefinition::draw_response.
  double (*compute_event_probability)(double eta) = nullptr;
  double trials = 1;
};

const std::array kFamilyImplementations{
    FamilyImplementation{"gaussian", "identity"},
    FamilyImplementation{"binomial", "logit"},
    FamilyImplementation{"binomial", "probit",
                         [](double eta) { return std::erfc(-eta / std::numbers::sqrt2) / 2; }},
    FamilyImplementation{"binomial", "cloglog",
                         [](double eta) { return 1 - std::exp(-std::exp(eta)); }},
    FamilyImplementation{"binomial", "logit", nullptr, 5},
    FamilyImplementation{"poisson", "log"},
    FamilyImplementation{"negativeBinomial", "log"},
    FamilyImplementation{"gamma", "log"},
    FamilyImplementation{"multinomial", "logit"},
    FamilyImplementation{"cox", "continuous"},
    FamilyImplementation{"cox", "efron"},
    FamilyImplementation{"cox", "breslow"},
    FamilyImplementation{"cox", "intervals"},
};

class FamilyContract : public testing::TestWithParam<FamilyImplementation> {
 protected:
  static constexpr Index kRowCount = 37;
  static constexpr double kStep = 1e-5;

  static Response draw_response(const Vector& true_eta, Vector offset = {}) {
    const auto& [name, variant_name, probability, trials] = GetParam();
    const std::string variant = variant_name;
    const FamilyDefinition definition = find_family(name);
    const ResponseDistribution distribution{.trials = trials};
    Random random(1, StreamId::kData, 0);
    Response response{.y = true_eta, .offset = std::move(offset), .theta = distribution.theta};
    if (trials > 1) response.trials.setConstant(true_eta.size(), trials);
    Vector status = true_eta;
    for (Index i = 0; i < true_eta.size(); ++i) {
      const SimulatedResponse drawn =
          probability == nullptr
              ? definition.draw_response(true_eta[i], distribution, random)
              : SimulatedResponse{random.uniform() < probability(true_eta[i]) ? 1.0 : 0.0};
      response.y[i] = drawn.y;
      status[i] = drawn.status;
    }
    if (!definition.has_status) {
      response.link = variant;
      return response;
    }
    response.status = status;
    if (variant == "continuous") return response;
    response.y = (5 * response.y).array().ceil();
    if (variant == "breslow") response.ties = variant;
    if (variant != "intervals") return response;
    response.start = response.y;
    for (double& start : response.start) {
      start = std::floor(start * random.uniform());
      response.strata.push_back(random.uniform_int(2));
    }
    return response;
  }

  const Vector raw_weights = make_random_vector(kRowCount, 1).array().abs() + 0.1;
  const bool is_stacked = find_family(GetParam().family).stack_design != nullptr;
  const Index size = (is_stacked ? 3 : 1) * kRowCount;
  const Vector true_eta = make_random_vector(kRowCount, 3);
  const Problem problem{make_random_data("gaussian", kRowCount, 9, 5).to_raw_matrix(),
                        {.family = GetParam().family,
                         .response = draw_response(true_eta, make_random_vector(size, 2) / 3),
                         .weights = raw_weights}};
  const Family* const family = problem.family.get();
  /// For 3 classes it is −true_eta, 0 and true_eta.
  const Vector eta = is_stacked
                         ? Vector((Vector(size) << -true_eta, 0 * true_eta, true_eta).finished())
                         : true_eta;
};

TEST_P(FamilyContract, GramMatrixMatchesProducts) {
  const Indices terms = make_index_range(problem.layout.coefficient_count());
  const Index order = std::ssize(terms);
  // The second predictor's exponential overflows.
  for (const double scale : {1.0, family->as_separable() == nullptr ? 1000.0 : 3.0}) {
    const auto hessian = family->compute_hessian(scale * eta);
    for (const auto& [precision, count, tolerance] :
         std::vector<std::tuple<Precision, Index, double>>{{Precision::kFloat64, order, 1e-10},
                                                           {Precision::kFloat64, 5, 1e-10},
                                                           {Precision::kFloat64, 1, 1e-10},
                                                           {Precision::kInt16, order, 2e-3}}) {
      Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(order, count);
      hessian->add_gram_rows(problem.design, terms, precision, get_column_pointers(rows));
      for (Index i = 0; i < count; ++i) {
        const Index j = order - count + i;
        const Vector expected = problem.design.multiply_transpose(
            terms, hessian->multiply(problem.design.copy_column(j)));
        EXPECT_LT(compute_max_difference(rows.col(i).head(j + 1), expected.head(j + 1)),
                  tolerance * (1 + expected.norm()));
        EXPECT_NEAR(hessian->compute_gram_diagonal(problem.design, {j})[0], expected[j],
                    1e-10 * (1 + expected[j]));
      }
    }
  }
}

TEST_P(FamilyContract, ScoreResidualsSumToTheScore) {
  const Vector centered = eta.array() - problem.design_weights().dot(eta);
  const Vector v = make_random_vector(size, 4);
  EXPECT_NEAR(family->compute_score_residuals(centered, v).sum(),
              family->compute_negative_gradient(centered).dot(v), 1e-12);
}

TEST_P(FamilyContract, DerivativesMatchFiniteDifferences) {
  const Vector negative_gradient = family->compute_negative_gradient(eta);
  const auto hessian = family->compute_hessian(eta);
  for (Index i = 0; i < size; ++i) {
    const Vector unit = Vector::Unit(size, i);
    const Vector above = eta + kStep * unit;
    const Vector below = eta - kStep * unit;
    EXPECT_NEAR(
        (family->compute_mean_deviance(below) - family->compute_mean_deviance(above)) / (4 * kStep),
        negative_gradient[i], 1e-9);
    const Vector difference =
        family->compute_negative_gradient(below) - family->compute_negative_gradient(above);
    EXPECT_LT(compute_max_difference(difference / (2 * kStep), hessian->multiply(unit)), 1e-9);
  }
}

TEST_P(FamilyContract, TraitsDescribeTheHessian) {
  const Vector v = make_random_vector(size, 4);
  const Vector product = family->compute_hessian(eta)->multiply(v);
  EXPECT_EQ(family->traits().has_quadratic_loss,
            product == family->compute_hessian(2 * eta)->multiply(v));
  EXPECT_EQ(family->traits().has_canonical_link,
            product == family->compute_expected_hessian(eta)->multiply(v));
  EXPECT_EQ(family->as_separable() != nullptr,
            family->compute_hessian(eta)->diagonal_weights() != nullptr);
}

TEST_P(FamilyContract, ScoresHeldOutRowsByEveryMeasure) {
  const Indices rows = make_index_range(kRowCount);
  const bool has_row_likelihood = family->traits().has_row_likelihood;
  if (has_row_likelihood) {
    EXPECT_NEAR(family->score_held_out("deviance", {rows, raw_weights, eta}).value(),
                family->compute_mean_deviance(eta), 1e-12);
  }
  // The response was drawn at eta, so −eta predicts it worse.
  const Vector reversed = -eta;
  for (const std::string_view measure : find_family(GetParam().family).measures) {
    if (measure == "deviance" && !has_row_likelihood) continue;
    EXPECT_LT(family->score_held_out(measure, {rows, raw_weights, eta}).value(),
              family->score_held_out(measure, {rows, raw_weights, reversed}).value())
        << measure;
  }
  EXPECT_THROW(check_measure(GetParam().family, "unknown"), Error);
}

// At the true η the score has mean 0, its variance is the Fisher weight, and it has the response's
// kurtosis.
TEST_P(FamilyContract, MomentsMatchDraws) {
  constexpr Index kDrawCount = 100'000;
  Vector drawn_eta = Vector::Constant(kDrawCount, -0.4);
  const Response drawn_response = draw_response(drawn_eta);
  if (is_stacked) drawn_eta = repeat_each(Eigen::Vector3d(0, -0.4, -0.8), kDrawCount);
  const ObservationWeights uniform(kDrawCount, {}, {}, drawn_response.trials);
  const auto drawn = make_family(GetParam().family, drawn_response, uniform, false);
  const Eigen::ArrayXd scores = drawn->compute_negative_gradient(drawn_eta) * to_double(kDrawCount);
  const double variance = scores.square().mean();
  EXPECT_NEAR(scores.head(kDrawCount).mean(), 0, 0.01);
  if (const SeparableFamily* separable = drawn->as_separable()) {
    EXPECT_NEAR(separable->compute_fisher_weights(drawn_eta).sum() / GetParam().trials / variance,
                1, 0.02);
    // Four standard errors of the fourth moment.
    const Eigen::ArrayXd powers = scores.square().square() / (variance * variance);
    const double tolerance = 4 * std::sqrt((powers - powers.mean()).square().mean() / kDrawCount);
    EXPECT_NEAR(powers.mean(), separable->compute_excess_kurtosis(drawn_eta)[0] + 3,
                std::max(tolerance, 0.04 * powers.mean()));
  }
}

INSTANTIATE_TEST_SUITE_P(, FamilyContract, testing::ValuesIn(kFamilyImplementations),
                         [](const auto& parameter) {
                           return std::string(parameter.param.family) + "_" +
                                  parameter.param.variant +
                                  (parameter.param.trials > 1 ? "_trials" : "");
                         });

TEST(Families, AreAllInTheContractTest) {
  for (const FamilyDefinition* family : get_families()) {
    EXPECT_TRUE(
        std::ranges::contains(kFamilyImplementations, family->name, &FamilyImplementation::family))
        << family->name;
  }
}

TEST(Links, DerivativesMatchFiniteDifferencesInTheTails) {
  constexpr double kStep = 1e-5;
  for (const Link& link : kLinks) {
    for (const double eta : {-200.0, -39.0, -8.0, -3.0, 0.0, 1.5, 3.0, 8.0, 30.0}) {
      for (const bool is_event : {false, true}) {
        const auto [score, curvature] = link.compute_derivatives(eta, is_event);
        const double loss_change =
            link.compute_loss(eta - kStep, is_event) - link.compute_loss(eta + kStep, is_event);
        const double score_change = link.compute_derivatives(eta - kStep, is_event).score -
                                    link.compute_derivatives(eta + kStep, is_event).score;
        EXPECT_NEAR(loss_change / (2 * kStep), score, 1e-6 * std::abs(score)) << link.name << eta;
        EXPECT_NEAR(score_change / (2 * kStep), curvature, 1e-6 * (curvature + std::abs(score)))
            << link.name << eta;
      }
    }
  }
}

}  // namespace
}  // namespace riata
