#include "bayes/enumeration/enumeration.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/special.hpp"

namespace riata {
namespace {

Index count_ancestor_generations(const ModelSpace& space, const Variable& variable) {
  Index generations = 0;
  for (const Index parent : variable.parents)
    generations =
        std::max(generations, 1 + count_ancestor_generations(space, space.variables[parent]));
  return generations;
}

}  // namespace

double bound_model_count(const ModelSpace& space) {
  double unlimited = 1;
  for (const Variable& variable : space.variables) {
    unlimited *= std::exp2(to_double(variable.block_count)) -
                 to_double(variable.block_count - variable.max_block_count);
  }
  if (space.column_limit >= space.block_count()) return unlimited;
  double limited = 0;
  for (Index size = 0; size <= space.column_limit && limited < unlimited; ++size)
    limited += std::exp(log_choose(to_double(space.block_count()), to_double(size)));
  return std::min(limited, unlimited);
}

Indices order_blocks(const ModelSpace& space, Index& batchable_count) {
  Vector priorities(space.block_count());
  batchable_count = 0;
  for (Index b = 0; b < space.block_count(); ++b) {
    const Variable& variable = space.variable_of(b);
    const bool is_batchable = space.width(b) == 1 && space.blocks[b].cost == 0 &&
                              variable.block_count == 1 && variable.is_pooled &&
                              variable.parents.empty() && variable.children.empty();
    priorities[b] =
        is_batchable ? -kInfinity : -to_double(count_ancestor_generations(space, variable));
    batchable_count += is_batchable ? 1 : 0;
  }
  return argsort_descending(priorities);
}

ModelSample make_model_sample(const ModelSpace& space, double model_count) {
  constexpr double kExhaustiveResolution = 1e-12;
  // If the space is not flat, the sample also gives the probabilities of the top models.
  if (space.is_flat()) return ModelSample(model_count <= 0x1p12 ? kExhaustiveResolution : 1e-4);
  return ModelSample(model_count <= 0x1p18 ? kExhaustiveResolution : 1e-5);
}

}  // namespace riata
