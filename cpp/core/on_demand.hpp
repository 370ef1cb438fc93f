// The core is linked twice. The base module omits rarely used features, and fails with
// FULL_MODULE_REQUIRED when a job needs one. The engine then loads the full module and restarts
// the job. The linker drops whatever only the omitted code refers to.
#pragma once

#include <exception>

#ifndef RIATA_FULL_MODULE
#error "A file that includes core/on_demand.hpp must be in the list `registries` of CMakeLists.txt."
#endif

namespace riata {

/// It is no Error, so that it fails the whole job even when a task throws it.
struct FullModuleRequired : std::exception {};

/// Marks a registry entry that only the full module links. It is null in the base module.
template <class Entry>
consteval Entry* on_demand(Entry* entry) {
  return RIATA_FULL_MODULE ? entry : nullptr;
}

/// Throws in the base module, so the code after the call is in the full module only.
[[gnu::always_inline]] inline void require_full_module() {
  if constexpr (!RIATA_FULL_MODULE) throw FullModuleRequired();
}

/// Dereferences a registry entry that may be `on_demand`.
template <class Entry>
Entry& require_linked(Entry* entry) {
  if (entry == nullptr) require_full_module();
  return *entry;
}

}  // namespace riata
