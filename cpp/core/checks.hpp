#pragma once

#include <cmath>
#include <string>

#include "core/diagnostic.hpp"

namespace riata {

inline void check(bool condition, const char* code, const char* message) {
  if (!condition) throw Error({code, message});
}

/// Throws an error that names the first row of `subject` for which `is_valid` is false.
template <class Predicate>
void check_rows(const Vector& values, Predicate is_valid, const char* code, const char* subject,
                const char* remedy) {
  for (Index row = 0; row < values.size(); ++row) {
    if (is_valid(values[row])) continue;
    throw Error({.code = code,
                 .message = std::string(subject) + " has " + format_number(values[row]) +
                            " in row {row}. " + remedy,
                 .rows = {row}});
  }
}

inline constexpr const char* kNonFiniteRemedy =
    "Replace it with a finite number, or remove the row.";

inline void check_finite(const Vector& values, const char* subject) {
  check_rows(
      values, [](double value) { return std::isfinite(value); }, "NON_FINITE", subject,
      kNonFiniteRemedy);
}

inline void check_option(bool condition, const char* name, double value, const char* requirement) {
  if (condition) return;
  throw Error({"INVALID_OPTION", std::string("The option ") + name + " must be " + requirement +
                                     ", but has " + format_number(value) + "."});
}

/// Throws TOO_LARGE unless a working matrix of doubles fits the budget for one allocation. Within
/// it, no index overflows 32 bits.
inline void check_matrix_size(Index row_count, Index column_count) {
  constexpr double kMaxBytes = 1.25e9;
  const double bytes = sizeof(double) * to_double(row_count) * to_double(column_count);
  if (bytes <= kMaxBytes) return;
  throw Error({"TOO_LARGE", "The fit needs a dense working matrix of " +
                                format_number(std::round(bytes / 1e8) / 10) +
                                " GB, and the limit is 1.25 GB. Use fewer terms, force fewer, or "
                                "use select with a criterion that needs no refit, such as bic."});
}

/// Returns the element of `entries` with this `name`. `kind` names the registry in the error.
template <class Entries>
const auto& find_by_name(const Entries& entries, const std::string& name, const char* kind) {
  for (const auto& entry : entries) {
    if (entry.name == name) return entry;
  }
  throw Error({"INVALID_OPTION", std::string("There is no ") + kind + " named " + name + "."});
}

inline void check_positive(const char* name, double value) {
  check_option(value > 0 && std::isfinite(value), name, value, "finite and above 0");
}

inline void check_non_negative(const char* name, double value) {
  check_option(value >= 0 && std::isfinite(value), name, value, "finite and at least 0");
}

}  // namespace riata
