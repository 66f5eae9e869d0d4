// Parses the values of flags. Each function throws an `Error` that says what it expected.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the items trimmed, and without the empty ones.
std::vector<std::string> split_list(std::string_view text, char separator = ',');

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);

/// Takes seconds, or a number with `ns`, `us`, `ms`, `s`, `m` or `h`.
Nanoseconds parse_duration(std::string_view text);

/// Takes bytes, or a number with `kB`, `MB`, `GB`, `KiB`, `MiB` or `GiB`. The least size is 1 kB.
std::uint64_t parse_size(std::string_view text);

/// Takes `5%`, `5` or `0.05`. A bare number between `most_without_sign` and 1 is refused, since it is ambiguous.
double parse_share(std::string_view text, double most_without_sign = 0.25);

/// Takes a list such as `1,4,7,...,9`.
std::vector<IdRange> parse_ids(std::string_view text);

/// Takes a text such as `size=640,1280`.
Override parse_override(std::string_view text);

/// Parses the text as a string, a boolean or a number, whichever `like` is.
Value parse_value(const std::string& text, const Value& like);

/// Returns the index of the text among `words`, whatever its letter case.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& words);

} // namespace clgauge::detail
