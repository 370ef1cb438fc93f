#pragma once

#include <array>
#include <functional>
#include <memory>

#include "bayes/context.hpp"
#include "bayes/model_state.hpp"
#include "bayes/sweep.hpp"

namespace riata {

/// The posterior of one model's coefficients on the standardized columns.
struct CoefficientDistribution {
  /// The fixed columns, then the model's independent ones.
  Indices terms;
  Vector mean;
  /// The scale matrix of a t distribution if the variance is unknown, and else the covariance.
  Eigen::MatrixXd covariance;
  /// σ², or the dispersion.
  double noise_variance = 0;
};

/// A current model, its Bayes factor, and fast approximations of those of its neighbors.
class Scorer {
 public:
  /// Starts at the null model.
  explicit Scorer(const ModelSpace& space) : state_(space) {}
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  [[nodiscard]] const ModelState& state() const { return state_; }
  void flip(Index block) {
    state_.flip(block);
    on_columns_changed(space().blocks[block].columns, state_.has(block));
  }
  void set_model(const Indices& model) {
    prefetch_columns(space().get_columns(sorted_difference(model, state_.blocks())));
    const Indices flips = state_.find_flips(model);
    state_.flip_all(flips);
    for (const Index block : flips)
      on_columns_changed(space().blocks[block].columns, state_.has(block));
  }
  /// log(B w)
  double compute_log_weight() { return compute_log_factor() + state_.log_prior(); }

  /// log(B w) after `flips`, without making them; −∞ if that model is not valid. It is an
  /// approximation unless is_exact().
  double preview_log_weight(const Indices& flips) {
    std::array<Indices, 2> columns;
    for (const Index block : flips)
      append(columns[state_.has(block) ? 0 : 1], space().blocks[block].columns);
    state_.flip_all(flips);
    const double log_prior = state_.is_valid() ? state_.log_prior() : -kInfinity;
    state_.flip_all({flips.rbegin(), flips.rend()});
    if (log_prior == -kInfinity) return log_prior;
    return log_prior + look_up_log_factor(get_sweep().evaluate_move(columns[0], columns[1]));
  }

  /// The posterior mean of every standardized column's coefficient.
  Vector compute_coefficients(const BayesFactorContext& context) {
    Vector coefficients = Vector::Zero(context.problem.layout.coefficient_count());
    add_coefficients(coefficients);
    if (context.is_least_squares) context.projection.solve_fixed_coefficients(coefficients);
    apply_limits(coefficients);
    return coefficients;
  }

  /// Whether the approximations are exact.
  [[nodiscard]] virtual bool is_exact() const = 0;
  virtual double compute_log_factor() = 0;
  /// Twice the log-likelihood ratio against the null model.
  virtual double compute_likelihood_ratio() = 0;
  /// log B with each block of [begin, end) flipped; −∞ where the result is not a valid model.
  virtual void approximate_neighbor_log_factors(Index begin, Index end, double* out) = 0;

  /// The least-squares problem at the current model.
  virtual WorkingModel get_working_model() = 0;
  virtual Sweep& get_sweep() = 0;
  /// After get_sweep: the z that one of its fits implies, and the derivative of the likelihood
  /// ratio statistic in −Q.
  virtual double approximate_statistic(const ResidualFit& fit) = 0;
  virtual double get_statistic_scale() = 0;

  /// Adds the model's posterior mean to a full coefficient vector. For least squares it omits the
  /// fixed columns, which are linear in the others: see Projection::solve_fixed_coefficients.
  virtual void add_coefficients(Vector& sums) = 0;
  virtual CoefficientDistribution compute_distribution() = 0;

 protected:
  [[nodiscard]] const ModelSpace& space() const { return state_.space(); }

 private:
  /// For a fit of get_sweep().
  virtual double look_up_log_factor(const ResidualFit& fit) = 0;
  virtual void on_columns_changed(const Indices& /*columns*/, bool /*is_entering*/) {}
  /// For a scorer whose estimates do not already obey the problem's limits.
  virtual void apply_limits(Vector& /*coefficients*/) {}
  virtual void prefetch_columns(const Indices& /*columns*/) {}

  ModelState state_;
};

/// Makes scorers that share their tables and cached fits.
using ScorerFactory = std::function<std::unique_ptr<Scorer>()>;

ScorerFactory make_least_squares_scorers(BayesFactorContext& context, const ModelSpace& space);
ScorerFactory make_refit_scorers(BayesFactorContext& context, const ModelSpace& space);

inline ScorerFactory make_scorers(BayesFactorContext& context, const ModelSpace& space) {
  return context.is_least_squares ? make_least_squares_scorers(context, space)
                                  : make_refit_scorers(context, space);
}

}  // namespace riata
