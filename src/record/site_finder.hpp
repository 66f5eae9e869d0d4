// Chooses the user's own line from a stack.
#pragma once

#include "os/descriptor.hpp"
#include "record/stack_table.hpp"

namespace clgauge::detail {

/// Returns the function, file and line at an address of a module, and then those of each function that it was inlined
/// into. Returns none if the module has no debug information. Only the tool sets it, so only the tool needs libdw.
inline std::vector<Site> (*find_source_lines)(const Descriptor& module, std::uint64_t address) = nullptr;

/// Returns nothing if the stack has no frame but ours.
std::optional<Site> site_in(const Stack& stack);

} // namespace clgauge::detail
