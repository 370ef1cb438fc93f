// Values across the boundary. Arrays are copied, so no view of the heap outlives a call.
#pragma once

#include <emscripten/val.h>

#include <optional>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/types.hpp"

namespace riata::wasm {

using emscripten::val;

template <class Values>
val view(Values& values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

/// A typed array, from a Vector or a std::vector of numbers.
template <class Values>
val to_array(const Values& values) {
  return view(values).template call<val>("slice");
}

/// An array of convert(item) for each of `items`.
template <class Items, class Convert>
val to_list(const Items& items, Convert convert) {
  val list = val::array();
  for (const auto& item : items) list.call<void>("push", convert(item));
  return list;
}

inline val to_object(std::initializer_list<std::pair<const char*, val>> fields) {
  val object = val::object();
  for (const auto& [name, value] : fields) object.set(name, value);
  return object;
}

inline val to_js(const Diagnostic& diagnostic) {
  return to_object({{"code", val(diagnostic.code)},
                    {"message", val(diagnostic.message)},
                    {"columns", to_array(diagnostic.columns)},
                    {"rows", to_array(diagnostic.rows)}});
}

inline val to_js(const std::vector<Diagnostic>& diagnostics) {
  return to_list(diagnostics, [](const Diagnostic& diagnostic) { return to_js(diagnostic); });
}

// Each read leaves its target as it is if the field is undefined, so the defaults stay in the core.

template <class Value>
void read(const val& field, Value& target) {
  if (!field.isUndefined()) target = field.as<Value>();
}

template <class Value>
void read(const val& field, std::optional<Value>& target) {
  if (!field.isUndefined()) target = field.as<Value>();
}

inline void read(const val& field, std::vector<std::string>& target) {
  if (!field.isUndefined()) target = emscripten::vecFromJSArray<std::string>(field);
}

template <class Values>
  requires std::same_as<Values, Vector> || std::same_as<Values, Indices> ||
           std::same_as<Values, std::vector<std::int32_t>>
void read(const val& field, Values& target) {
  if (field.isUndefined()) return;
  target.resize(field["length"].as<Index>());
  view(target).template call<void>("set", field);
}

}  // namespace riata::wasm
