// Describes the points that a search may try.
#pragma once

#include <clgauge/value.hpp>

#include <functional>
#include <vector>

namespace clgauge::detail {

/// Holds an index into the values of each axis.
using Coordinates = std::vector<std::uint32_t>;

struct Axis {
    std::string name;
    std::vector<Value> values; ///< They are distinct and in any order, and there is at least one.
};

struct Space {
    std::vector<Axis> axes;
    std::function<bool(const Coordinates&)> allows = [](const Coordinates&) { return true; };
    std::vector<Coordinates> listed = {}; ///< This holds every allowed point, if they are known in advance.
};

} // namespace clgauge::detail
