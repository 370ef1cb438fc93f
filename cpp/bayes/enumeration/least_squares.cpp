// Enumerates least-squares models depth first over the blocks, on a QrFactor, with a SubsetBatch
// for the last few. A subtree returns its total weight. Back-substitution is linear, so the
// weighted sums of the slopes are also computed once per subtree. Cost: about 10 ns per model.
#include <bit>
#include <cmath>

#include "bayes/enumeration/enumeration.hpp"
#include "bayes/enumeration/subset_batch.hpp"
#include "bayes/model_state.hpp"

namespace riata {
namespace {

/// Thrown when a weight would overflow, to restart with this shift.
struct WeightOverflow {
  double shift;
};

class LeastSquaresTree {
 public:
  LeastSquaresTree(BayesFactorContext& context, const ModelSpace& space,
                   const EnumerationPlan& plan, const Progress& progress)
      : context_(context),
        space_(space),
        model_count_(plan.model_count),
        shift_(plan.reference_log_weight),
        progress_(progress),
        table_(context.factor, space.column_limit),
        state_(space),
        order_(order_blocks(space, batchable_count_)),
        columns_(space.get_columns(order_)),
        levels_(std::min(space.block_count(), space.column_limit) + 2),
        result_{.inclusion = Vector::Zero(space.variable_count()),
                .standard_error = Vector::Zero(space.variable_count()),
                .dimension = Vector::Zero(space.source_variable_count + 1),
                .sample = make_model_sample(space, plan.model_count)} {
    constexpr double kMinSquaredNorm = 1e-28;
    OrthogonalBasis basis;
    std::vector<Vector> coordinates;
    for (const Index j : columns_)
      coordinates.push_back(basis.add(context.projection.compute_column(j), kMinSquaredNorm));
    coordinates.push_back(basis.add(context.projection.response(), 0));
    QrFactor& qr = levels_[0].qr;
    qr.reset(basis.size(), std::ssize(coordinates));
    for (Index j = 0; j < qr.column_count(); ++j) {
      for (Index i = 0; i < coordinates[j].size(); ++i) qr.row(i)[j] = coordinates[j][i];
    }
  }

  RegularPosterior run() {
    const double total = visit(0, 0);
    add_batch_totals();
    result_.inclusion /= total;
    result_.dimension /= total;
    result_.coefficients.setZero(context_.problem.layout.coefficient_count());
    for (Index i = 0; const Index j : columns_) {
      result_.coefficients[context_.candidates()[j]] =
          levels_[0].sums[i++] / total * context_.projection.slope_scale(j);
    }
    context_.projection.solve_fixed_coefficients(result_.coefficients);
    result_.log_total = shift_ + std::log(total);
    result_.sample.normalize();
    result_.top = top_.sort_models();
    result_.mode = result_.top[0].variables;
    if (!space_.is_flat()) result_.top = result_.sample.find_top_models(result_.log_total);
    return std::move(result_);
  }

 private:
  /// The state of the recursion for a model of this many blocks.
  struct Level {
    QrFactor qr;
    /// Σ weight · shrinkage · slope for each column, followed by Σ weight · shrinkage.
    Vector sums;
    /// The rows of R of the last block's columns; null for a column that added no rank.
    std::vector<const double*> pivot_rows;
    /// Each subset's total weight, by the batch's number of columns. The level is then that of the
    /// number of source variables outside the batch.
    std::array<Vector, SubsetBatch::kMaxColumns + 1> subset_totals;
  };

  double visit(Index first, Index rank) {
    Level& level = levels_[state_.blocks().size()];
    level.sums.setZero(std::ssize(columns_) + 1);
    double total = 0;
    for (Index position = first;; ++position) {
      const Index remaining = space_.block_count() - position;
      const bool fits_batch = remaining <= std::min(batchable_count_, SubsetBatch::kMaxColumns) &&
                              state_.column_count() + remaining <= space_.column_limit;
      if (fits_batch && batch_.eliminate(level.qr, rank))
        return total + sum_batch(level, remaining);
      const Index block = order_[position];
      if (state_.can_flip(block)) {
        const double weight = visit_with_block(position, rank);
        if (state_.is_pivotal(block)) result_.inclusion[space_.blocks[block].variable] += weight;
        total += weight;
      }
      for (Index column = 0; column < space_.width(block); ++column) level.qr.delete_first_column();
    }
  }

  double visit_with_block(Index position, Index rank) {
    const Index block = order_[position];
    Level& parent = levels_[state_.blocks().size()];
    state_.flip(block);
    Level& child = levels_[state_.blocks().size()];
    QrFactor& qr = child.qr;
    qr.assign(parent.qr);
    const Index sum_count = parent.sums.size();
    const Index first_column = sum_count - qr.column_count();
    child.pivot_rows.assign(space_.width(block), nullptr);
    for (const double*& row : child.pivot_rows) {
      if (qr.compute_inner_product(0, 0) > kRankTolerance) {
        row = qr.row(0);
        qr.eliminate_first_column();
        ++rank;
      } else {
        qr.delete_first_column();
      }
    }
    const double weight = visit(position + 1, rank);

    for (Index i = std::ssize(child.pivot_rows) - 1; i >= 0; --i) {
      const double* row = child.pivot_rows[i];
      if (row == nullptr) continue;
      double* sums = &child.sums[first_column + i];
      const Index response = sum_count - 1 - first_column - i;
      double remainder = sums[response] * row[response];
      for (Index l = 1; l < response; ++l) remainder -= row[l] * sums[l];
      sums[0] = remainder / row[0];
    }
    parent.sums += child.sums;
    state_.flip(block);
    return weight;
  }

  double sum_batch(Level& level, Index column_count) {
    constexpr double kMaxLogWeight = 300;
    constexpr Index kWorkPerReport = 1 << 17;
    const double max_log_weight = batch_.compute_log_weights(
        table_, context_.factor, &space_.log_size_prior[state_.pooled_count()],
        state_.log_prior_offset());
    if (max_log_weight > shift_ + kMaxLogWeight) throw WeightOverflow{max_log_weight};
    if (max_log_weight > top_.threshold()) insert_top_models(column_count);

    const Index subset_count = Index{1} << column_count;
    Vector& totals = levels_[state_.source_variable_count()].subset_totals[column_count];
    if (totals.size() == 0) totals.setZero(subset_count + 1);
    const double weight = batch_.exponentiate_weights(shift_, totals.data());
    if (!result_.sample.try_skip(weight)) extend_sample(column_count);
    batch_.add_slopes(&level.sums[level.sums.size() - 1 - column_count]);

    visited_count_ += to_double(subset_count);
    unreported_work_ += subset_count + 4 * level.sums.size();
    if (unreported_work_ > kWorkPerReport) {
      unreported_work_ = 0;
      report_fraction(progress_, visited_count_ / model_count_);
    }
    return weight;
  }

  [[nodiscard]] Index get_batch_block(Index column_count, Index bit) const {
    return order_[space_.block_count() - column_count + bit];
  }

  void insert_top_models(Index column_count) {
    const auto log_weights = batch_.weights();
    for (Index subset = 0; subset < std::ssize(log_weights); ++subset) {
      if (log_weights[subset] <= top_.threshold()) continue;
      Indices blocks;
      blocks.reserve(state_.blocks().size() + column_count);
      append(blocks, state_.blocks());
      for (Index bit = 0; bit < column_count; ++bit) {
        if ((subset >> bit & 1) != 0) blocks.push_back(get_batch_block(column_count, bit));
      }
      top_.insert(std::move(blocks), log_weights[subset]);
    }
  }

  void extend_sample(Index column_count) {
    Indices variables = space_.get_source_variables(state_.blocks());
    const std::size_t prefix_size = variables.size();
    for (Index subset = 0; const double weight : batch_.weights()) {
      if (const double sampled_weight = result_.sample.thin(weight); sampled_weight > 0) {
        variables.resize(prefix_size);
        for (Index bit = 0; bit < column_count; ++bit) {
          if ((subset >> bit & 1) != 0)
            variables.push_back(space_.blocks[get_batch_block(column_count, bit)].variable);
        }
        result_.sample.add(variables, sampled_weight);
      }
      ++subset;
    }
  }

  void add_batch_totals() {
    for (Index size = 0; size < std::ssize(levels_); ++size) {
      for (Index column_count = 0; column_count <= SubsetBatch::kMaxColumns; ++column_count) {
        const Vector& totals = levels_[size].subset_totals[column_count];
        for (Index subset = 0; subset + 1 < totals.size(); ++subset) {
          result_.dimension[size + std::popcount(static_cast<std::uint32_t>(subset))] +=
              totals[subset];
          for (Index bit = 0; bit < column_count; ++bit) {
            result_.inclusion[space_.blocks[get_batch_block(column_count, bit)].variable] +=
                to_double(subset >> bit & 1) * totals[subset];
          }
        }
      }
    }
  }

  BayesFactorContext& context_;
  const ModelSpace& space_;
  double model_count_;
  /// Weights are divided by exp(shift_).
  double shift_;
  const Progress& progress_;
  FactorTable table_;
  ModelState state_;
  Index batchable_count_ = 0;
  Indices order_;
  Indices columns_;
  std::vector<Level> levels_;
  SubsetBatch batch_;
  RegularPosterior result_;
  TopModels top_;
  double visited_count_ = 0;
  Index unreported_work_ = 0;
};

}  // namespace

RegularPosterior enumerate_least_squares(BayesFactorContext& context, const ModelSpace& space,
                                         const EnumerationPlan& plan, const Progress& progress) {
  try {
    return LeastSquaresTree(context, space, plan, progress).run();
  } catch (const WeightOverflow& overflow) {
    return enumerate_least_squares(context, space, {plan.model_count, overflow.shift}, progress);
  }
}

double estimate_least_squares_seconds(const ModelSpace& space, double model_count) {
  Index batchable_count = 0;
  const double columns =
      to_double(std::ssize(space.get_columns(order_blocks(space, batchable_count))));
  const double width = columns / to_double(std::max<Index>(space.block_count(), 1));
  const bool is_truncated = columns > to_double(space.column_limit);
  const double batch_size =
      is_truncated ? 1 : std::exp2(to_double(std::min(batchable_count, SubsetBatch::kMaxColumns)));
  const double rotation_nanoseconds =
      is_truncated && width == 1 ? 0 : width * std::pow(to_double(batchable_count) + 3 * width, 2);
  const double node_nanoseconds =
      (space.is_flat() ? 200 : 400) + 2 * columns + rotation_nanoseconds;
  return 1e-9 * model_count * (10 + node_nanoseconds / batch_size);
}

}  // namespace riata
