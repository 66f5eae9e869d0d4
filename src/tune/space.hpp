// The points that a search may try.
#pragma once

#include <clgauge/value.hpp>

#include <functional>
#include <vector>

namespace clgauge::detail {

/// For each axis, an index into its values.
using Coordinates = std::vector<std::uint32_t>;

struct Axis {
    std::string name;
    std::vector<Value> values; ///< distinct, at least one, in any order
};

struct Space {
    std::vector<Axis> axes;
    std::function<bool(const Coordinates&)> allows = [](const Coordinates&) { return true; };
    std::vector<Coordinates> listed = {}; ///< every allowed point, where they are known
};

} // namespace clgauge::detail
