// Finds the curves and products that could have a material posterior probability, given a model.
// A cheap approximate score statistic ranks all of them, at O(np) for curves and O(np²) for
// products. Columns here are those of Matrix::source. The best are then tested exactly, together
// with any parent that the model lacks.
#pragma once

#include <memory>
#include <vector>

#include "bayes/evidence/derived_terms.hpp"
#include "bayes/evidence/model_check.hpp"
#include "bayes/evidence/options.hpp"

namespace riata {

/// The prior log odds of a derived term, given that its parents are in the model.
double get_derived_log_odds(DerivedKind kind);

class DerivedTermScreen {
 public:
  /// `check` and `scorer` are at the same model. The design's last columns are `existing`.
  DerivedTermScreen(const ModelCheck& check, Scorer& scorer, const EvidenceOptions& options,
                    const std::vector<DerivedTerm>& existing);

  [[nodiscard]] std::vector<DerivedTerm> find_curves() const;
  [[nodiscard]] std::vector<DerivedTerm> find_products() const;
  /// The block of a column of the design; −1 if the column is forced.
  [[nodiscard]] Index find_block(Index column) const { return column_blocks_[column]; }

 private:
  void collapse_classes();
  [[nodiscard]] bool is_new(const Indices& columns) const;
  [[nodiscard]] bool is_in_model(Index column) const;
  /// What adding the columns that the model lacks would add to its score, before their gain.
  [[nodiscard]] double compute_entry_cost(const Indices& columns) const;
  /// The decrease in the score from adding `term` and its parents.
  [[nodiscard]] double compute_net_gain(const DerivedTerm& term) const;
  [[nodiscard]] double approximate_curve_gain(Index column) const;
  [[nodiscard]] DerivedTerm make_product(Index first, Index second) const;
  /// The indices of the largest `gains` above `threshold`: as many as are tested exactly.
  [[nodiscard]] Indices select_top(const Vector& gains, double threshold) const;

  const ModelCheck& check_;
  const Matrix& design_;
  const ModelState& state_;
  const EvidenceOptions& options_;
  const std::vector<DerivedTerm>& existing_;
  /// The forced and candidate columns that are not derived and not part of a larger block.
  Indices source_columns_;
  Indices column_blocks_;
  /// For each candidate outside the model, the fraction of its variance that the model leaves.
  Vector residual_squares_;
  /// The increase in −2 log B from one more column that explains nothing.
  double column_cost_;
  /// For the approximations: a whitening of the source's rows, and residuals with one independent
  /// vector for each predictor.
  std::shared_ptr<const Whitening> whitening_;
  std::vector<Vector> residuals_;
  /// The constant column under that whitening, with norm 1.
  Vector constant_;
};

}  // namespace riata
