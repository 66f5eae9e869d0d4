// Says how well a launch's grid fills its device.
#pragma once

#include <clgauge/details.hpp>

#include <optional>
#include <string>

namespace clgauge::detail {

/// What the shape or the driver does not tell is empty.
struct GridFill {
    double work_items = 0;
    std::optional<double> group_size; ///< It is empty if the driver chose it, as is `groups`.
    std::optional<double> groups;
    std::optional<double> units_share; ///< At most this share of the compute units gets any work.
    std::optional<double> lanes_share; ///< A work-group is this share of the next preferred multiple.

    bool starves_units() const { return units_share.value_or(1) < 0.8; }
    bool wastes_lanes() const { return lanes_share.value_or(1) < 0.8; }
};

/// `shape` is a text such as "GWS[64,64] LWS[8,8]". Returns nothing if it names no work-item.
std::optional<GridFill> grid_fill(const std::string& shape, const KernelResources& resources);

} // namespace clgauge::detail
