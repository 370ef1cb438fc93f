// Enumerates models depth first, so that each refit starts from the model without its last block.
#include <cmath>

#include "bayes/enumeration/enumeration.hpp"
#include "bayes/model_state.hpp"

namespace riata {
namespace {

class RefitTree {
 public:
  RefitTree(BayesFactorContext& context, const ModelSpace& space, const EnumerationPlan& plan,
            const Progress& progress)
      : context_(context),
        space_(space),
        model_count_(plan.model_count),
        shift_(plan.reference_log_weight),
        progress_(progress),
        state_(space),
        result_{.inclusion = Vector::Zero(space.variable_count()),
                .standard_error = Vector::Zero(space.variable_count()),
                .dimension = Vector::Zero(space.source_variable_count + 1),
                .coefficients = Vector::Zero(context.problem.layout.coefficient_count()),
                .sample = make_model_sample(space, plan.model_count)} {
    Index batchable_count = 0;
    order_ = order_blocks(space, batchable_count);
  }

  RegularPosterior run() {
    visit(context_.refitter.fit({}, context_.refitter.null_fit()), 0);
    result_.log_total = shift_ + std::log(total_);
    scale_sums(1 / total_);
    result_.sample.normalize();
    result_.top = top_.sort_models();
    result_.mode = result_.top[0].variables;
    if (!space_.is_flat()) result_.top = result_.sample.find_top_models(result_.log_total);
    return std::move(result_);
  }

 private:
  void visit(const Refit& fit, Index first) {
    add_model(fit);
    Refitter& refitter = context_.refitter;
    for (Index position = first; position < space_.block_count(); ++position) {
      const Index block = order_[position];
      if (!state_.can_flip(block)) continue;
      state_.flip(block);
      visit(refitter.fit(gather(context_.candidates(), space_.get_columns(state_.blocks())),
                         refitter.is_good_start(fit) ? fit : refitter.null_fit()),
            position + 1);
      state_.flip(block);
    }
  }

  void scale_sums(double factor) {
    for (Vector* sums : {&result_.inclusion, &result_.dimension, &result_.coefficients})
      *sums *= factor;
    result_.sample.scale_weights(factor);
    total_ *= factor;
  }

  void add_model(const Refit& fit) {
    constexpr double kMaxLogWeight = 10;
    constexpr double kNegligibleWeight = 1e-10;
    const double log_weight = context_.compute_evidence(fit).log_factor + state_.log_prior();
    if (log_weight > shift_ + kMaxLogWeight) {
      scale_sums(std::exp(shift_ - log_weight));
      shift_ = log_weight;
    }
    const double weight = std::exp(log_weight - shift_);
    total_ += weight;
    for (const Index block : state_.blocks()) {
      const Index variable = space_.blocks[block].variable;
      result_.inclusion[variable] += weight / to_double(state_.count_blocks(variable));
    }
    result_.dimension[state_.source_variable_count()] += weight;
    if (weight > kNegligibleWeight)
      result_.coefficients(fit.terms) += weight * context_.estimate_coefficients(fit).values;
    if (const double sampled_weight = result_.sample.thin(weight); sampled_weight > 0)
      result_.sample.add(space_.get_source_variables(state_.blocks()), sampled_weight);
    if (log_weight > top_.threshold()) top_.insert(state_.blocks(), log_weight);
    report_fraction(progress_, ++visited_count_ / model_count_);
  }

  BayesFactorContext& context_;
  const ModelSpace& space_;
  double model_count_;
  /// Weights are divided by exp(shift_).
  double shift_;
  const Progress& progress_;
  ModelState state_;
  Indices order_;
  RegularPosterior result_;
  TopModels top_;
  double total_ = 0;
  double visited_count_ = 0;
};

}  // namespace

RegularPosterior enumerate_refits(BayesFactorContext& context, const ModelSpace& space,
                                  const EnumerationPlan& plan, const Progress& progress) {
  return RefitTree(context, space, plan, progress).run();
}

double estimate_refit_seconds(const BayesFactorContext& context, const ModelSpace& space,
                              double model_count) {
  const double size =
      std::min(to_double(context.projection.size()) / 2, to_double(space.column_limit)) +
      to_double(context.refitter.fixed_rank());
  const double row_count = to_double(context.problem.design.row_count());
  return model_count * (2e-5 + 4e-10 * row_count * (size * (size + 12) / 2 + 60));
}

}  // namespace riata
