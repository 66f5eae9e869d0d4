// Asks the clGet...Info functions for a value or a text.
#pragma once

#include "opencl/symbol_table.hpp"

#include <optional>
#include <string>

namespace clgauge::detail {

/// The names of queries are macros of type int.
template <typename T>
auto as_argument(T value) {
    return static_cast<std::conditional_t<std::is_same_v<T, int>, cl_uint, T>>(value);
}

template <typename T, typename Query, typename... Subject>
std::optional<T> info(Query query, Subject... subject) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
    return query(as_argument(subject)..., sizeof value, &value, nullptr) == CL_SUCCESS ? std::optional{value}
                                                                                       : std::nullopt;
}

/// Empty on failure.
template <typename Query, typename... Subject>
std::string text_info(Query query, Subject... subject) {
    std::size_t size = 0;
    if (query(as_argument(subject)..., 0, nullptr, &size) != CL_SUCCESS) {
        return {};
    }
    std::string text(size, '\0');
    if (query(as_argument(subject)..., size, text.data(), nullptr) != CL_SUCCESS) {
        return {};
    }
    text.resize(std::char_traits<char>::length(text.c_str()));
    return text;
}

} // namespace clgauge::detail
