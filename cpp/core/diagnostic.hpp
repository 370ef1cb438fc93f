#pragma once

#include <exception>
#include <string>
#include <utility>

#include "core/types.hpp"

namespace riata {

/// An error or a diagnostic. The core has no column names, so the caller substitutes the
/// placeholders: {columns}, {row}, its {class}, and the inputs by their options, such as {y} and
/// {weights}.
struct Diagnostic {
  std::string code;
  std::string message;
  Indices columns;
  Indices rows;
};

class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  [[nodiscard]] const char* what() const noexcept override { return diagnostic_.message.c_str(); }
  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// Formats `value` for a message, with 6 significant digits.
std::string format_number(double value);

}  // namespace riata
