// Reads the values of flags. Each function throws `Error` with what it expected.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the items trimmed, and without the empty ones.
std::vector<std::string> split_list(std::string_view text, char separator = ',');

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);

/// Seconds, or a number with `ns`, `us`, `ms`, `s`, `m` or `h`.
Nanoseconds parse_duration(std::string_view text);

/// Bytes, or a number with `kB`, `MB`, `GB`, `KiB`, `MiB` or `GiB`; at least 1 kB.
std::uint64_t parse_size(std::string_view text);

/// `5%`, `5` or `0.05`. A larger fraction than is likely may have been meant as percent, and is refused.
double parse_share(std::string_view text, double most_without_sign = 0.25);

/// `1,4,7,...,9`
std::vector<IdRange> parse_ids(std::string_view text);

/// `size=640,1280`
Override parse_override(std::string_view text);

/// As the same sort of thing as `like`.
Value parse_value(const std::string& text, const Value& like);

/// The index of the word, in any letter case.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& words);

} // namespace clgauge::detail
