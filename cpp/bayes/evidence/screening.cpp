#include "bayes/evidence/screening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/on_demand.hpp"
#include "numeric/kernels.hpp"

namespace riata {
namespace {

/// A term becomes a candidate if it would raise the score by less than this: posterior odds of
/// about 1 to 7. The approximate statistics have a wider margin.
constexpr double kMaxScoreIncrease = 4;
constexpr double kApproximationMargin = 5;

}  // namespace

double get_derived_log_odds(DerivedKind kind) {
  constexpr double kCurveOdds = 1.0 / 12;
  constexpr double kProductOdds = 1.0 / 30;
  return std::log(kind == DerivedKind::kProduct ? kProductOdds : kCurveOdds);
}

DerivedTermScreen::DerivedTermScreen(const ModelCheck& check, Scorer& scorer,
                                     const EvidenceOptions& options,
                                     const std::vector<DerivedTerm>& existing)
    : check_(check),
      design_(check.context.problem.design.source()),
      state_(scorer.state()),
      options_(options),
      existing_(existing),
      column_blocks_(design_.column_count(), -1),
      whitening_(check.working_model.whitening),
      residuals_{check.fit.residual()} {
  const BayesFactorContext& context = check.context;
  const Index m = context.problem.layout.predictor_count;
  if (context.problem.design.stack_count() > 1) collapse_classes();
  constant_ = whitening_->apply(Vector::Ones(design_.row_count())).normalized();
  for (const Index j : context.refitter.null_fit().terms) {
    if (!context.problem.layout.is_intercept(j) && j % m == 0) source_columns_.push_back(j / m);
  }
  for (Index b = 0; const Block& block : check.space.blocks) {
    const Index column = context.candidates()[block.columns[0]] / m;
    column_blocks_[column] = b++;
    if (block.variable < check.space.source_variable_count && std::ssize(block.columns) == m)
      source_columns_.push_back(column);
  }
  // A curve or a product would escape the limits of its columns.
  std::erase_if(source_columns_, [&](Index j) { return context.problem.limits.is_limited(j); });
  residual_squares_ = scorer.get_sweep().residual_squares();
  const ResidualFit fit = scorer.get_sweep().fit();
  const double z = scorer.approximate_statistic(fit);
  column_cost_ =
      2 * (context.factor(fit.rank, z).log_factor - context.factor(fit.rank + m, z).log_factor);
}

// Approximates each row's block of the Hessian by a multiple of their sum, which the
// orthonormalized intercepts turn into the identity.
void DerivedTermScreen::collapse_classes() {
  require_full_module();
  const Matrix& stacked = check_.context.problem.design;
  OrthogonalBasis intercepts;
  for (const Vector& intercept : whitening_->apply_to_intercepts(stacked))
    intercepts.add(intercept, 0);
  Vector squares = Vector::Zero(stacked.row_count());
  for (Index k = 0; k < intercepts.size(); ++k) squares += intercepts[k].cwiseAbs2();
  whitening_ = std::make_shared<const Whitening>(
      Vector(sum_blocks(squares, stacked.stack_count()) / to_double(intercepts.size())));
  residuals_.clear();
  for (Index k = 0; k < intercepts.size(); ++k) {
    residuals_.push_back(whitening_->apply_to_weighted(
        sum_blocks(intercepts[k].cwiseProduct(check_.fit.residual()), stacked.stack_count())));
  }
}

bool DerivedTermScreen::is_new(const Indices& columns) const {
  return !std::ranges::contains(existing_, columns, &DerivedTerm::columns);
}

bool DerivedTermScreen::is_in_model(Index column) const {
  return column_blocks_[column] < 0 || state_.has(column_blocks_[column]);
}

double DerivedTermScreen::compute_entry_cost(const Indices& columns) const {
  double cost = 0;
  for (const Index j : columns) {
    if (!is_in_model(j)) cost += column_cost_ - 2 * state_.get_log_prior_change(column_blocks_[j]);
  }
  return cost;
}

// A parent that the model nearly spans could replace a proxy in it, and then costs nothing.
double DerivedTermScreen::compute_net_gain(const DerivedTerm& term) const {
  constexpr double kProxyResidualFraction = 0.6;
  const LinearFit& fit = check_.fit;
  OrthogonalBasis added;
  const Matrix& stacked = check_.context.problem.design;
  const Vector ones = Vector::Ones(design_.row_count());
  const auto add_column = [&](const Vector& values) {
    std::pair<double, double> statistic_and_fraction;
    for (Index k = 0; k < stacked.predictor_count(); ++k) {
      Vector column = fit.whitening().apply(stacked.stack_column(values, k));
      const Vector constant =
          stacked.stack_count() == 1
              ? constant_
              : fit.whitening().apply(stacked.stack_column(ones, k)).normalized();
      axpy(constant, design_.has_intercept() ? -dot(constant, column) : 0, column);
      const double square = dot(column, column);
      fit.basis().orthogonalize(column);
      statistic_and_fraction.second = dot(column, column) / square;
      const Index index = added.size();
      added.add(std::move(column), kRankTolerance * square);
      const double projection = added.size() > index ? dot(added[index], fit.residual()) : 0;
      statistic_and_fraction.first += projection * projection / check_.variance;
    }
    return statistic_and_fraction;
  };
  double parent_gain = 0;
  for (const Index j : term.columns) {
    if (is_in_model(j)) continue;
    const auto [statistic, residual_fraction] = add_column(design_.copy_column(j));
    parent_gain +=
        statistic - (residual_fraction < kProxyResidualFraction ? 0 : compute_entry_cost({j}));
  }
  return add_column(evaluate_derived_term(design_, term)).first + std::min(parent_gain, 0.0) -
         column_cost_ + 2 * get_derived_log_odds(term.kind);
}

// The statistics are adjusted for the constant alone. z²/(1 + |z|) resembles the spline term.
double DerivedTermScreen::approximate_curve_gain(Index column) const {
  constexpr double kLongTailVariation = 0.7;
  constexpr double kMaxProxyResidualSquare = 0.9;
  const Vector z = design_.copy_column(column);
  const Vector linear = whitening_->apply(z);
  const double linear_mean = dot(constant_, linear);
  const double linear_square = dot(linear, linear) - linear_mean * linear_mean;
  const auto compute_scores = [&](const Vector& whitened) {
    Vector scores(std::ssize(residuals_));
    for (Index k = 0; k < scores.size(); ++k) scores[k] = dot(whitened, residuals_[k]);
    return scores;
  };
  const Vector linear_scores = compute_scores(linear);
  const auto compute_statistic = [&](const Vector& values) {
    const Vector curve = whitening_->apply(values);
    const double mean = dot(constant_, curve);
    const double product = dot(linear, curve) - linear_mean * mean;
    const double square = dot(curve, curve) - mean * mean;
    const double residual_square = square - product * product / linear_square;
    Vector scores = compute_scores(curve);
    axpy(linear_scores, -product / linear_square, scores);
    return residual_square > kRankTolerance * square ? dot(scores, scores) / residual_square : 0;
  };
  double statistic = compute_statistic(z.array().square() / (1 + z.array().abs()));
  const double mean = design_.means()[column];
  const bool is_long_tailed = mean > 0 &&
                              design_.standard_deviations()[column] > kLongTailVariation * mean &&
                              z.minCoeff() > -design_.shift(column);
  // The approximation would miss a logarithm whose proxy is in the model.
  const Index block = column_blocks_[column];
  const double residual_square =
      block < 0 ? 1 : residual_squares_[check_.space.blocks[block].columns[0]];
  if (is_long_tailed && residual_square > 0 && residual_square < kMaxProxyResidualSquare)
    return 1 - residual_square;
  if (is_long_tailed) {
    Vector logarithms = z.array() + design_.shift(column);
    for (double& value : logarithms) value = std::log(value);
    statistic = std::max(statistic, compute_statistic(logarithms));
  }
  const double parent_gain = dot(linear_scores, linear_scores) / linear_square / check_.variance -
                             compute_entry_cost({column});
  // Half of the parent's loss, since it could replace a proxy.
  return statistic / check_.variance + std::min(parent_gain, 0.0) / 2 - column_cost_ +
         2 * get_derived_log_odds(DerivedKind::kSpline);
}

Indices DerivedTermScreen::select_top(const Vector& gains, double threshold) const {
  const std::size_t max_count = 12 + 2 * state_.blocks().size();
  Indices passing;
  for (Index i = 0; i < gains.size(); ++i) {
    if (gains[i] > threshold) passing.push_back(i);
  }
  Indices top = gather(passing, argsort_descending(gains(passing)));
  top.resize(std::min(top.size(), max_count));
  return top;
}

std::vector<DerivedTerm> DerivedTermScreen::find_curves() const {
  // In a larger design, a sparse column is screened only if it is in the model.
  constexpr double kMaxScreenedCellCount = 2e7;
  const bool is_small =
      to_double(design_.row_count()) * to_double(design_.column_count()) <= kMaxScreenedCellCount;
  Vector gains(std::ssize(source_columns_));
  for (Index i = 0; const Index j : source_columns_) {
    const bool is_affordable =
        is_small || design_.get_sparse_column(j) == nullptr || is_in_model(j);
    const bool is_eligible = is_affordable && options_.get_kind(j) == VariableKind::kNumeric &&
                             (existing_.empty() || is_new({j}));
    gains[i++] = is_eligible ? approximate_curve_gain(j) : -kInfinity;
  }
  std::vector<DerivedTerm> terms;
  for (const Index i : select_top(gains, -kMaxScoreIncrease - kApproximationMargin)) {
    std::vector<DerivedTerm> curves =
        list_curves(design_, source_columns_[i], check_.context.problem.weights.normalized());
    Vector net_gains(std::ssize(curves));
    for (Index c = 0; const DerivedTerm& curve : curves) net_gains[c++] = compute_net_gain(curve);
    if (!curves.empty() && net_gains.maxCoeff() > -kMaxScoreIncrease)
      terms.push_back(std::move(curves[argsort_descending(net_gains)[0]]));
  }
  return terms;
}

// A factor is centered where its raw product would be nearly collinear with the other factor, or
// would act as the indicator of a level that the model may lack.
DerivedTerm DerivedTermScreen::make_product(Index first, Index second) const {
  constexpr double kMaxUncenteredShift = 30;
  const auto get_center = [&](Index column, Index other) {
    const bool is_centered = options_.get_kind(column) != VariableKind::kLevels &&
                             (std::abs(design_.shift(column)) > kMaxUncenteredShift ||
                              options_.get_kind(other) == VariableKind::kLevels);
    return is_centered ? design_.means()[column] : 0;
  };
  return {DerivedKind::kProduct,
          {first, second},
          Eigen::Vector2d(get_center(first, second), get_center(second, first))};
}

// With many columns, one factor must be in the model or have one of the largest linear statistics.
std::vector<DerivedTerm> DerivedTermScreen::find_products() const {
  require_full_module();
  if (source_columns_.empty()) return {};
  const Index max_partner_count = std::max<Index>(250'000 / std::ssize(source_columns_), 20);
  Vector priorities = Vector::Zero(std::ssize(source_columns_));
  for (const Vector& residual : residuals_)
    priorities += design_.multiply_transpose(source_columns_, whitening_->apply_transpose(residual))
                      .cwiseAbs2();
  for (Index i = 0; const Index j : source_columns_)
    priorities[i++] += is_in_model(j) ? kInfinity : 0;
  Indices partners = gather(source_columns_, argsort_descending(priorities));
  partners.resize(std::min(std::ssize(partners), max_partner_count));
  std::vector<Vector> squares(partners.size(), Vector::Zero(priorities.size()));
  for (const Vector& residual : residuals_) {
    const Vector scores = whitening_->apply_transpose(residual);
    for (Index a = 0;
         const Vector& products : design_.compute_gram_columns(source_columns_, partners, scores))
      squares[a++] += products.cwiseAbs2();
  }
  const double scale = check_.variance * whitening_->weights().sum();

  std::vector<Indices> pairs;
  std::vector<double> gains;
  for (Index a = 0; a < std::ssize(partners); ++a) {
    for (Index b = 0; b < std::ssize(source_columns_); ++b) {
      const auto [first, second] = std::minmax(partners[a], source_columns_[b]);
      const double statistic = squares[a][b] / scale;
      const bool is_listed =
          std::ranges::contains(std::span(partners).first(a), source_columns_[b]);
      if (is_listed || options_.get_group(first) == options_.get_group(second) ||
          !is_new({first, second}))
        continue;
      pairs.push_back({first, second});
      gains.push_back(statistic - compute_entry_cost(pairs.back()) / 2);
    }
  }
  std::vector<DerivedTerm> terms;
  for (const Index i : select_top(to_vector(gains), -kInfinity)) {
    DerivedTerm product = make_product(pairs[i][0], pairs[i][1]);
    if (compute_net_gain(product) > -kMaxScoreIncrease) terms.push_back(std::move(product));
  }
  return terms;
}

}  // namespace riata
