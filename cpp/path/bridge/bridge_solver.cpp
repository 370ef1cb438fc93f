#include "path/bridge/bridge_solver.hpp"

#include <utility>
#include <vector>

#include "core/checks.hpp"
#include "core/on_demand.hpp"
#include "path/bridge/support_search.hpp"
#include "path/solver_choice.hpp"

namespace riata {
namespace {

/// For ν > 1, the default grid starts where a coefficient is this fraction of its unpenalized
/// value.
constexpr double kInitialShrinkage = 0.01;

class BridgeSolver final : public PathSolver {
 public:
  BridgeSolver(const Problem& problem, double exponent)
      : problem_(problem), exponent_(exponent), solver_(problem, exponent) {}

  Vector make_default_grid(const Progress& progress) override {
    double first = estimate_first_lambda();
    // That estimate is exact only for a quadratic loss and a single column.
    const BridgeFit& null_fit = solver_.null_fit();
    while (exponent_ < 1 && first > 0 &&
           search_supports(problem_, solver_, null_fit, first, progress).terms.size() >
               null_fit.terms.size())
      first *= 1.1;
    const double ratio = get_grid_ratio(problem_.design) *
                         (exponent_ < 1 ? 1 : std::pow(kInitialShrinkage, exponent_ - 1));
    check(std::isfinite(first) && ratio > 0, "INVALID_OPTION",
          "The exponent is too large for a default grid of λ. Set the option lambda.");
    return make_log_grid(first, ratio);
  }

 private:
  PathTermination run(const PathOptions& options, const Progress& progress) override {
    const Vector& lambdas = options.required_lambdas;
    if (exponent_ == 2) return solve_ridge(lambdas, progress);
    std::vector<BridgeFit> fits = solve_forward(lambdas, progress);
    if (exponent_ < 1) improve_backward(fits, lambdas, make_cancellation_check(progress));
    for (Index k = 0; const BridgeFit& fit : fits) {
      const double mean_deviance = std::max(solver_.compute_mean_deviance(fit), 0.0);
      emit_coefficients(fit.terms, fit.values);
      emit_point({.lambda = lambdas[k++],
                  .deviance = mean_deviance * problem_.weights.sample_size(),
                  .kkt_error = fit.error,
                  .status = fit.status,
                  .terms = fit.terms,
                  .values = compute_raw_coefficients(problem_, fit.terms, fit.values)});
    }
    return PathTermination::kMinLambda;
  }

  /// From the one-dimensional problem ½hb² − gb + λw|b|^ν of the column with the largest
  /// |g|/w^(1/ν): the λ at which its solution jumps to 0 (ν < 1), or is kInitialShrinkage · g/h (ν
  /// > 1).
  double estimate_first_lambda() {
    const double nu = exponent_;
    const auto [negative_gradient, hessian_diagonal] =
        solver_.compute_candidate_derivatives(solver_.null_fit());
    double lambda = 0;
    double max_score = 0;
    for (Index i = 0; i < hessian_diagonal.size(); ++i) {
      const double g = std::abs(negative_gradient[i]);
      const double h = hessian_diagonal[i];
      if (!(g > 0 && h > 0)) continue;
      const double weight = solver_.compute_penalty_weight(problem_.layout.candidates[i]);
      const double score = g / std::pow(weight, 1 / nu);
      if (i > 0 && score <= max_score) continue;
      max_score = score;
      const double jump = g / h * (2 - 2 * nu) / (2 - nu);
      lambda = (nu < 1 ? h * std::pow(jump, 2 - nu) / (2 - 2 * nu) * (1 + 1e-9)
                       : g / (nu * std::pow(kInitialShrinkage * (g / h), nu - 1))) /
               weight;
    }
    return lambda;
  }

  /// ν = 2 is the elastic net with an L1 ratio of 0, at a rescaled λ.
  PathTermination solve_ridge(const Vector& lambdas, const Progress& progress) {
    const Problem ridge(problem_, problem_.options.frequencies, 0);
    const auto on_point = [&](PathPoint&& point) {
      point.lambda = lambdas[point_count()];
      emit_point(std::move(point));
    };
    const double scale = 2 * problem_.family->compute_predictor_scale();
    return make_grid_solver(ridge)
        ->solve({.required_lambdas = scale * lambdas},
                {.on_coefficients = visitor().on_coefficients, .on_point = on_point}, progress)
        .termination;
  }

  std::vector<BridgeFit> solve_forward(const Vector& lambdas, const Progress& progress) {
    std::vector<BridgeFit> fits;
    BridgeFit fit = solver_.null_fit();
    if (exponent_ > 1) append(fit.terms, problem_.layout.candidates);
    resize(fit.values, std::ssize(fit.terms));
    for (const double lambda : lambdas) {
      fit = exponent_ > 1 ? solver_.minimize(fit, lambda)
                          : search_supports(problem_, solver_, fit, lambda,
                                            make_cancellation_check(progress));
      fits.push_back(fit);
      progress(std::ssize(fits), lambdas.size() + 1);
    }
    return fits;
  }

  /// A support that was found at a small λ may also be better at larger λ.
  void improve_backward(std::vector<BridgeFit>& fits, const Vector& lambdas,
                        const Progress& progress) {
    for (Index k = lambdas.size() - 2; k >= 0; --k) {
      const BridgeFit alternative = solver_.minimize(fits[k + 1], lambdas[k]);
      if (alternative.is_better_than(fits[k]))
        fits[k] = search_supports(problem_, solver_, alternative, lambdas[k], progress);
    }
  }

  const Problem& problem_;
  double exponent_;
  LocalSolver solver_;
};

}  // namespace

std::unique_ptr<PathSolver> make_bridge_solver(const Problem& problem, double exponent) {
  check_positive("exponent", exponent);
  if (exponent == 1) return make_grid_solver(problem);
  require_full_module();
  return std::make_unique<BridgeSolver>(problem, exponent);
}

}  // namespace riata
