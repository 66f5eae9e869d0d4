// The files that a kernel's source includes: an edit in one makes it another kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

/// The name of each `#include`, also of one that the preprocessor would skip. A name from a macro is not seen.
std::vector<std::string> included_names(std::string_view source);

/// Of those files and what they include. Drivers search in unlike orders, so every file of a name counts: in the
/// working folder, in each `-I` of the options, and beside the file that names it. 0 if there is none.
std::uint64_t hash_of_included(const std::vector<std::string>& names, std::string_view options);

} // namespace clgauge::detail
