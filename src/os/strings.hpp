// Trims and parses pieces of text, as people type them and files hold them.
#pragma once

#include "os/real_number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>
#include <type_traits>

namespace clgauge::detail {

inline bool starts_with(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

inline bool ends_with(std::string_view text, std::string_view end) {
    return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

/// Removes `start` from the front, if it is there.
inline bool take_prefix(std::string_view& text, std::string_view start) {
    const bool found = starts_with(text, start);
    text.remove_prefix(found ? start.size() : 0);
    return found;
}

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::array<std::string_view, 10> blanks{
    " ", "\t", "\r", "\n", std::string_view{"\0", 1}, "\u00A0", "\u202F", "\u2009", "\u200B", byte_order_mark};

inline bool take_blank(std::string_view& text) {
    return std::any_of(blanks.begin(), blanks.end(), [&](std::string_view blank) { return take_prefix(text, blank); });
}

inline std::string_view trimmed(std::string_view text) {
    while (take_blank(text)) {
    }
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view blank : blanks) {
            text.remove_suffix(ends_with(text, blank) ? blank.size() : 0);
        }
    }
    return text;
}

/// Returns nothing unless all of the text is one number.
template <typename T>
std::optional<T> parse_exactly(std::string_view text) {
    T value{};
    std::from_chars_result read{};
    if constexpr (std::is_floating_point_v<T>) {
        read = read_real(text, value);
    } else {
        read = std::from_chars(text.data(), text.data() + text.size(), value);
    }
    return read.ec == std::errc{} && read.ptr == text.data() + text.size() ? std::optional{value} : std::nullopt;
}

inline bool has_any_start(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(), [&](auto start) { return starts_with(text, start); });
}

} // namespace clgauge::detail
