// The results of an EvidenceAnalysis, in terms of the original problem.
#pragma once

#include <vector>

#include "bayes/evidence/analysis.hpp"

namespace riata {

struct FittedDerivedTerm {
  DerivedTerm term;
  /// On the raw scale, for each predictor.
  Vector coefficients;
};

struct EvidenceReport {
  /// On the raw scale, for each column of the original problem and its intercept.
  Vector coefficients;
  std::vector<FittedDerivedTerm> derived_terms;
  /// The caller should fit again without these rows.
  Indices outlier_rows;
  /// Whether the rows of a cluster, or of nearby times, have correlated residuals.
  bool has_dependent_rows = false;
  std::vector<Diagnostic> diagnostics;
};

/// Converts standardized `coefficients` of the analysis's problem. `model` is as for
/// apply_reference_levels.
EvidenceReport make_report(EvidenceAnalysis& analysis, const Vector& coefficients,
                           const Indices* model);

/// Replaces each derived term by its least-squares projection on the columns that it is made of.
void project_derived_terms(EvidenceAnalysis& analysis, Vector& coefficients);

/// `columns` of the analysis's problem, with each derived term replaced by those it is made of.
Indices get_source_columns(EvidenceAnalysis& analysis, const Indices& columns);

/// Empty unless the options ask for outliers and the family has them.
Indices find_model_outliers(EvidenceAnalysis& analysis, const Indices& model);
std::optional<Separation> find_model_separation(EvidenceAnalysis& analysis, const Indices& model);
/// Adds DESIGN_EFFECT, CURVED_EFFECT and WEAK_EFFECTS.
void add_model_diagnostics(EvidenceAnalysis& analysis, const Indices& model,
                           EvidenceReport& report);

/// For each standardized column, the factor τ on its coefficient's variance; 1 outside `model`.
/// With few clusters it also allows for the error in the random effect's variance.
Vector compute_variance_ratios(EvidenceAnalysis& analysis, const Indices& model);

}  // namespace riata
