// The errors and diagnostics that several jobs share.
#pragma once

#include <string>

#include "core/checks.hpp"
#include "solver/problem.hpp"
#include "solver/refit.hpp"

namespace riata {

inline constexpr const char* kNoCandidatesMessage =
    "No candidate is left to choose from: each is constant in the rows used, or forced.";

/// Throws unless some column is a candidate or forced.
inline void check_has_columns(const Problem& problem) {
  check(problem.layout.candidate_count() + problem.layout.forced_count() > 0, "NO_CANDIDATES",
        kNoCandidatesMessage);
}

inline void check_sample_size(const Problem& problem, Index min_sample_size) {
  const double size = problem.count_informative_observations();
  if (size >= to_double(min_sample_size)) return;
  throw Error({"TOO_FEW_ROWS",
               "The data amount to " + format_number(size) +
                   (problem.options.response.status.size() > 0 ? " event(s)" : " row(s)") +
                   ", and this model needs at least " + format_number(to_double(min_sample_size)) +
                   ". Add rows, or force fewer variables."});
}

inline Diagnostic make_exact_fit_diagnostic(const Indices& columns) {
  return {"EXACT_FIT",
          "{y} is an exact linear function of {columns}. If one of them was computed from it, "
          "exclude that one.",
          columns};
}

inline Diagnostic make_separation_diagnostic(const Separation& separation) {
  return {"SEPARATION",
          "{y} is predicted without error in some or all rows by {columns}. The data give no bound "
          "on those coefficients, so their magnitudes come from the prior or the penalty.",
          separation.columns, separation.rows};
}

}  // namespace riata
