#include "bayes/singular_block.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "numeric/special.hpp"

namespace riata {
namespace {

/// A variable's number of columns is uniform on min_width … max_width, given that it is included.
struct WidthPrior {
  Index min_width;
  Index max_width;
  /// Its own inclusion probability, or 0 if it is pooled.
  double probability;
  auto operator<=>(const WidthPrior&) const = default;
};

WidthPrior get_width_prior(const ModelSpace& space, const Variable& variable) {
  const Index width = space.width(variable.first_block);
  return {width, width * variable.max_block_count,
          variable.is_pooled ? 0 : 1 / (1 + std::exp(-variable.log_odds))};
}

/// Column s of `table` is a distribution of the number of columns in excess of one per variable,
/// whose last row holds all larger numbers. Mixes it with column s − 1 plus this variable.
void mix_in_variable(Eigen::MatrixXd& table, Index s, const WidthPrior& prior, double probability) {
  const Index last = table.rows() - 1;
  const double factor = probability / to_double(prior.max_width - prior.min_width + 1);
  table.col(s) *= 1 - probability;
  for (Index excess = 0; s > 0 && excess <= last; ++excess) {
    if (table(excess, s - 1) == 0) continue;
    const Index max_width = std::min(prior.max_width, std::max(last - excess, prior.min_width - 1));
    for (Index width = prior.min_width; width <= max_width; ++width)
      table(excess + width - 1, s) += factor * table(excess, s - 1);
    table(last, s) += factor * table(excess, s - 1) * to_double(prior.max_width - max_width);
  }
}

/// The prior of the regular and of the singular models, as logarithms, by number of variables.
struct LogMasses {
  Vector regular;
  Vector singular;
};

/// `log_size_prior[s]` is the prior of one set of s of the pooled `variables`.
LogMasses sum_prior(const std::vector<WidthPrior>& variables, const double* log_size_prior,
                    Index column_limit) {
  Index pooled_count = 0;
  Index visited_count = 0;
  Index max_excess = 0;
  for (const WidthPrior& prior : variables) {
    pooled_count += prior.probability == 0 ? 1 : 0;
    visited_count += prior.probability == 0 && prior.max_width == 1 ? 1 : 0;
    max_excess += prior.max_width - 1;
  }
  const Index count = std::ssize(variables);
  const Index max_size = std::clamp<Index>(column_limit, 0, count);
  const Index last = std::min(max_excess, std::max<Index>(column_limit, 0) + 1);
  Eigen::MatrixXd table = Eigen::MatrixXd::Zero(last + 1, max_size + 1);
  table.row(0).head(std::min(visited_count, max_size) + 1).setOnes();
  for (const WidthPrior& prior : variables) {
    if (prior.probability > 0 || prior.max_width == 1) continue;
    ++visited_count;
    for (Index s = std::min(visited_count, max_size); s > 0; --s)
      mix_in_variable(table, s, prior, to_double(s) / to_double(visited_count));
  }

  // The table stays conditional on the size, whose prior is in logarithms, so nothing underflows.
  Vector log_masses = Vector::Constant(count + 1, -kInfinity);
  for (Index s = 0; s <= pooled_count; ++s)
    log_masses[s] = log_choose(to_double(pooled_count), to_double(s)) + log_size_prior[s];
  Index size_count = pooled_count + 1;
  for (const WidthPrior& prior : variables) {
    if (prior.probability == 0) continue;
    const double log_odds = std::log(prior.probability / (1 - prior.probability));
    for (Index s = size_count++; s > 0; --s) {
      const double included = log_masses[s - 1] + log_odds;
      log_masses[s] = log_add_exp(log_masses[s], included);
      if (s <= max_size) mix_in_variable(table, s, prior, std::exp(included - log_masses[s]));
    }
  }

  LogMasses masses{Vector::Constant(count + 1, -kInfinity), log_masses};
  for (Index s = 0; s <= std::min(max_size, column_limit); ++s) {
    const Index regular_count = std::min(column_limit - s, last) + 1;
    masses.regular[s] = log_masses[s] + std::log(table.col(s).head(regular_count).sum());
    masses.singular[s] += std::log(table.col(s).tail(last + 1 - regular_count).sum());
  }
  return masses;
}

double sum_log_masses(const Vector& log_masses) {
  double total = -kInfinity;
  for (const double log_mass : log_masses) total = log_add_exp(total, log_mass);
  return total;
}

/// Among the singular sets of the widest pooled variables and the probable others.
WeightedModel find_max_prior_model(const ModelSpace& space, const std::vector<WidthPrior>& priors) {
  Indices variables;
  Index width = 0;
  Vector pooled_widths(std::ssize(priors));
  for (Index v = 0; const WidthPrior& prior : priors) {
    pooled_widths[v] = prior.probability == 0 ? to_double(prior.max_width) : 0;
    if (prior.probability > 0.5) {
      variables.push_back(v);
      width += prior.max_width;
    }
    ++v;
  }
  const double log_offset = space.compute_log_set_prior(variables) - space.log_size_prior[0];
  WeightedModel best{{}, -kInfinity};
  std::size_t best_size = 0;
  for (Index s = 0; const Index v : argsort_descending(pooled_widths)) {
    if (pooled_widths[v] == 0) break;
    variables.push_back(v);
    width += priors[v].max_width;
    const double log_weight = space.log_size_prior[++s] + log_offset;
    if (width <= space.column_limit || log_weight <= best.log_weight + kLogWeightTolerance)
      continue;
    best.log_weight = log_weight;
    best_size = variables.size();
  }
  variables.resize(best_size);
  best.variables = sorted_difference(variables, {});
  return best;
}

bool has_singular_models(const ModelSpace& space) {
  Index column_count = 0;
  for (Index v = 0; v < space.source_variable_count; ++v)
    column_count += get_width_prior(space, space.variables[v]).max_width;
  return column_count > space.column_limit;
}

}  // namespace

SingularBlock count_singular_block(const ModelSpace& space, bool needs_inclusion) {
  const Index count = space.source_variable_count;
  SingularBlock block{.inclusion = Vector::Zero(count), .dimension = Vector::Zero(count + 1)};
  if (!has_singular_models(space)) return block;
  std::vector<WidthPrior> priors(count);
  for (Index v = 0; v < count; ++v) priors[v] = get_width_prior(space, space.variables[v]);

  const LogMasses masses = sum_prior(priors, space.log_size_prior.data(), space.column_limit);
  block.log_mass = sum_log_masses(masses.singular);
  block.log_regular_mass = sum_log_masses(masses.regular);
  block.max_prior_model = find_max_prior_model(space, priors);
  for (Index s = 0; s <= count; ++s)
    block.dimension[s] = std::exp(masses.singular[s] - block.log_mass);

  std::map<WidthPrior, double> inclusions;
  for (Index v = 0; needs_inclusion && v < count; ++v) {
    const auto [entry, is_new] = inclusions.try_emplace(priors[v], 0);
    if (is_new) {
      // With this variable in, the others have fewer columns left.
      std::vector<WidthPrior> others = priors;
      others.erase(others.begin() + v);
      const Variable& variable = space.variables[v];
      const double* log_size_prior = space.log_size_prior.data() + (variable.is_pooled ? 1 : 0);
      const Index width_count = priors[v].max_width - priors[v].min_width + 1;
      for (Index width = priors[v].min_width; width <= priors[v].max_width; ++width) {
        const Vector singular =
            sum_prior(others, log_size_prior, space.column_limit - width).singular;
        entry->second += std::exp(sum_log_masses(singular) + variable.log_odds - block.log_mass) /
                         to_double(width_count);
      }
    }
    block.inclusion[v] = entry->second;
  }
  return block;
}

}  // namespace riata
