// Parses a condition on a point, as a user types it: `x * y <= 256 && (layout == 'rows' || x % 4 == 0)`.
#pragma once

#include "tune/space.hpp"

namespace clgauge::detail {

/// Throws `Error` for a mistake, such as an unknown name. The result never throws, and may outlive the axes.
std::function<bool(const Coordinates&)> parse_restriction(const std::string& text, const std::vector<Axis>& axes);

} // namespace clgauge::detail
