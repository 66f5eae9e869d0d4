// A condition on a point, as a user types it: `x * y <= 256 && (layout == 'rows' || x % 4 == 0)`.
#pragma once

#include "tune/space.hpp"

namespace clgauge::detail {

/// Throws `Error` for a slip, such as an unknown name. What it returns never throws, and keeps its own copy of the
/// axes.
std::function<bool(const Coordinates&)> parse_restriction(const std::string& text, const std::vector<Axis>& axes);

} // namespace clgauge::detail
