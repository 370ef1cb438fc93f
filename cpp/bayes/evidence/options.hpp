#pragma once

#include <optional>

#include "core/types.hpp"

namespace riata {

/// How the columns of a variable enter a model.
enum class VariableKind : Index {
  /// One column, which may add a curve.
  kNumeric = 0,
  /// One indicator column for each level. Each enters on its own.
  kLevels = 1,
  /// Any columns, which enter together.
  kBlock = 2,
};

/// The options that define the models and their assumptions, for `bayesFactor` and `posterior`.
/// Their columns are those of Matrix::source.
struct EvidenceOptions {
  /// The variable of each column of the design, in nondecreasing order. If it is empty, each column
  /// is a numeric variable.
  Indices groups;
  /// A VariableKind for each variable; kNumeric for all if it is empty.
  Indices kinds;
  /// The columns of the reference levels, in increasing order.
  Indices reference_columns;
  /// Pairs of variables, child and then parent: the child enters only with the parent.
  Indices hierarchy;
  /// For each variable its prior probability, or NaN if the model prior covers it. May be empty.
  Vector prior_inclusion;

  /// Whether to use the textbook model: maximum likelihood refits and no design effects by row.
  bool is_classical = false;
  /// By default true, unless is_classical.
  std::optional<bool> finds_curves;
  bool finds_interactions = false;
  bool finds_outliers = false;

  [[nodiscard]] Index get_group(Index column) const {
    return groups.empty() ? column : groups[column];
  }
  [[nodiscard]] VariableKind get_kind(Index column) const {
    return kinds.empty() ? VariableKind::kNumeric
                         : static_cast<VariableKind>(kinds[get_group(column)]);
  }
};

}  // namespace riata
