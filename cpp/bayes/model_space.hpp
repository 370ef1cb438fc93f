// The set of models and their prior.
//
// A block is a set of columns that enter together, and a model is a set of blocks. A variable has
// one block, or one for each of its L levels. The prior of a model is
//
//     log w = log_size_prior[s] + Σ over its variables (log_odds + log P(levels)) − Σ over its
//     blocks cost/2 P(levels) = 1 / (max_block_count · C(L, m))
//
// where s counts the model's pooled variables and m a variable's blocks. So m is uniform on
// 1 … max_block_count, and all sets of m levels are equally likely.
#pragma once

#include <vector>

#include "core/types.hpp"

namespace riata {

struct Block {
  /// Indices into the candidate columns.
  Indices columns;
  Index variable;
  /// The design effect's discount, on the scale of −2 log odds.
  double cost = 0;
};

struct Variable {
  /// The caller's index of this variable, or of the derived term.
  Index group;
  /// Its blocks are consecutive.
  Index first_block;
  Index block_count = 0;
  /// block_count − 1 if the levels sum to the intercept's column, and otherwise block_count.
  Index max_block_count = 0;
  /// Whether log_size_prior counts it. If not, it is in independently, with `log_odds`.
  bool is_pooled = true;
  double log_odds = 0;
  /// The variables that must be in a model that has this one, and the converse.
  Indices parents;
  Indices children;
};

struct ModelSpace {
  std::vector<Block> blocks;
  /// The caller's variables, followed by one for each curve or product term.
  std::vector<Variable> variables;
  Index source_variable_count = 0;
  /// A regular model has at most this many columns.
  Index column_limit = 0;
  /// The log prior of one set of s pooled variables, times the probability that no other is in.
  Vector log_size_prior;

  [[nodiscard]] Index block_count() const { return std::ssize(blocks); }
  [[nodiscard]] Index variable_count() const { return std::ssize(variables); }
  [[nodiscard]] Index width(Index block) const { return std::ssize(blocks[block].columns); }
  [[nodiscard]] const Variable& variable_of(Index block) const {
    return variables[blocks[block].variable];
  }
  /// Whether each set of source variables is exactly one model.
  [[nodiscard]] bool is_flat() const { return block_count() == source_variable_count; }

  [[nodiscard]] Indices get_columns(const Indices& model) const;
  /// The source variables of `model`, in increasing order.
  [[nodiscard]] Indices get_source_variables(const Indices& model) const;
  [[nodiscard]] Index count_pooled_variables() const;
  /// The log prior of a set of source variables, summed over their levels, without costs.
  [[nodiscard]] double compute_log_set_prior(const Indices& source_variables) const;

  /// Appends a variable with no blocks, and returns it.
  Variable& add_variable(Index group);
  /// Appends a block to the last variable.
  void add_block(Indices columns);
  void add_parent(Index child, Index parent);
};

}  // namespace riata
