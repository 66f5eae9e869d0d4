// Hashes the files that a kernel's source includes, since an edit in one of them makes it another kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

/// Returns the name in each `#include`, even one that the preprocessor would skip. A name from a macro is missed.
std::vector<std::string> included_names(std::string_view source);

/// Hashes those files and what they include, or returns 0 if none is found. Drivers search in different orders, so
/// every match counts: in the working folder, in each `-I` folder, and beside the including file.
std::uint64_t hash_of_included(const std::vector<std::string>& names, std::string_view options);

} // namespace clgauge::detail
