#include "bayes/evidence/space_builder.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"

namespace riata {
namespace {

/// Whether the variable's blocks are all of its levels, so that they sum to the intercept's column.
bool has_all_levels(const BayesFactorContext& context, const EvidenceOptions& options,
                    const Variable& variable) {
  const Matrix& design = context.problem.design.source();
  const auto columns = std::ranges::equal_range(options.groups, variable.group);
  const Index first = columns.begin() - options.groups.begin();
  Index level_count = 0;
  for (Index j = first; j < first + std::ssize(columns); ++j)
    level_count += design.scale(j) > 0 ? 1 : 0;
  return design.has_intercept() && variable.block_count == level_count;
}

void add_hierarchy(ModelSpace& space, const Indices& hierarchy) {
  const auto find_variable = [&](Index group) {
    return std::ranges::find(space.variables, group, &Variable::group) - space.variables.begin();
  };
  for (std::size_t i = 0; i + 1 < hierarchy.size(); i += 2) {
    const Index child = find_variable(hierarchy[i]);
    const Index parent = find_variable(hierarchy[i + 1]);
    if (std::max(child, parent) < space.variable_count()) space.add_parent(child, parent);
  }
}

}  // namespace

ModelSpace make_model_space(const BayesFactorContext& context, const EvidenceOptions& options) {
  ModelSpace space;
  space.blocks.reserve(context.projection.size());
  space.variables.reserve(context.projection.size());
  const Index m = context.problem.layout.predictor_count;
  for (Index j = 0; j < context.projection.size(); j += m) {
    if (!context.projection.is_estimable(j)) continue;
    const Index column = context.candidates()[j] / m;
    const Index group = options.get_group(column);
    const bool is_level = options.get_kind(column) == VariableKind::kLevels;
    // Beside an intercept, a block of all levels needs no column for the reference level.
    if (!is_level && context.problem.design.has_intercept() &&
        std::ranges::binary_search(options.reference_columns, column))
      continue;
    // The textbook model treats each level as a variable.
    const bool is_new_variable = space.variables.empty() || space.variables.back().group != group ||
                                 (is_level && options.is_classical);
    if (is_new_variable) space.add_variable(group);
    if (is_new_variable || is_level) {
      space.add_block({j});
    } else {
      space.blocks.back().columns.push_back(j);
    }
    for (Index k = 1; k < m; ++k) space.blocks.back().columns.push_back(j + k);
  }
  space.source_variable_count = space.variable_count();

  for (Variable& variable : space.variables) {
    if (variable.block_count > 1 && has_all_levels(context, options, variable))
      --variable.max_block_count;
    if (options.prior_inclusion.size() == 0) continue;
    const double probability = options.prior_inclusion[variable.group];
    if (std::isnan(probability)) continue;
    check_option(probability > 0 && probability < 1, "priorInclusion", probability,
                 "above 0 and below 1 (for 0 use exclude, and for 1 use force)");
    variable.is_pooled = false;
    variable.log_odds = std::log(probability / (1 - probability));
  }
  add_hierarchy(space, options.hierarchy);
  return space;
}

void set_size_prior(ModelSpace& space, const SizePrior& prior) {
  double log_exclusion = 0;
  for (Index v = 0; v < space.source_variable_count; ++v) {
    if (!space.variables[v].is_pooled)
      log_exclusion -= std::log1p(std::exp(space.variables[v].log_odds));
  }
  const Index count = space.count_pooled_variables();
  space.log_size_prior.resize(count + 1);
  for (Index size = 0; size <= count; ++size)
    space.log_size_prior[size] = log_exclusion + prior(to_double(size), to_double(count));
}

void apply_reference_levels(const BayesFactorContext& context, const ModelSpace& space,
                            const EvidenceOptions& options, const Indices* model,
                            Vector& coefficients) {
  for (Index v = 0; v < space.source_variable_count; ++v) {
    const Variable& variable = space.variables[v];
    const auto is_level = [&](Index block) { return space.blocks[block].variable == v; };
    if (variable.max_block_count == variable.block_count ||
        (model != nullptr && std::ranges::count_if(*model, is_level) < variable.max_block_count))
      continue;
    Indices columns(variable.block_count);
    for (Index i = 0; i < variable.block_count; ++i)
      columns[i] = context.candidates()[space.blocks[variable.first_block + i].columns[0]];
    // A shift would move the coefficients out of their limits.
    if (std::ranges::any_of(columns, [&](Index j) { return context.problem.limits.is_limited(j); }))
      continue;
    const CoefficientLayout& layout = context.problem.layout;
    const auto reference = std::ranges::find_if(columns, [&](Index column) {
      return std::ranges::binary_search(options.reference_columns, column / layout.predictor_count);
    });
    for (Index k = 0; k < layout.predictor_count; ++k) {
      const double baseline =
          coefficients[(reference == columns.end() ? columns[0] : *reference) + k];
      for (const Index column : columns) coefficients[column + k] -= baseline;
      coefficients[layout.intercept_index() + k] += baseline;
    }
  }
}

}  // namespace riata
