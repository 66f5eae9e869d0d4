// Reads a cell as a number, with a decimal point or a decimal comma.
#pragma once

#include <clgauge/value.hpp>

namespace clgauge::detail {

/// Holds a cell's value if the decimal mark is a point, and if it is a comma. A whole number is held as an integer.
struct NumberReadings {
    std::optional<Value> by_point;
    std::optional<Value> by_comma;

    explicit NumberReadings(std::string_view cell);
    bool is_number() const { return by_point || by_comma; }
};

} // namespace clgauge::detail
