// The parts of requests and results that several jobs share.
#pragma once

#include <memory>

#include "jobs/select.hpp"
#include "jobs/theta.hpp"
#include "wasm/convert.hpp"

namespace riata::wasm {

/// `dense` with the request's sparse and indicator columns.
RawDesign read_design(RawMatrix dense, const val& request);
ProblemOptions read_problem(const val& request);
EvidenceOptions read_evidence(const val& request);
FoldOptions read_folds(const val& request);
SelectOptions read_select(const val& request);

inline std::shared_ptr<const Problem> open_problem(RawMatrix matrix, const val& request) {
  return estimate_theta(std::make_shared<const Problem>(read_design(std::move(matrix), request),
                                                        read_problem(request)));
}

inline val theta_to_js(const Problem& problem) {
  const std::optional<double>& theta = problem.options.response.theta;
  return theta ? val(*theta) : val::undefined();
}

/// With the rows and columns of Matrix::source in place of those of the design.
val diagnostics_to_js(const Problem& problem, std::vector<Diagnostic> diagnostics);
/// { path, theta, diagnostics }
val path_to_js(const Problem& problem, const Path& path,
               const std::vector<Diagnostic>& diagnostics);
val evidence_to_js(const EvidenceReport& report);
val selection_to_js(const Problem& problem, const Selection& selection);

}  // namespace riata::wasm
