#include "results/grid_fill.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

namespace clgauge::detail {
namespace {

/// Returns the numbers that follow `opening`, or none unless they are all above 0.
std::vector<double> sides_after(const std::string& shape, const std::string& opening) {
    std::vector<double> sides;
    const std::size_t start = shape.find(opening);
    for (const char* at = start != std::string::npos ? &shape[start + opening.size() - 1] : "]"; *at != ']';) {
        std::uint64_t side = 0;
        at = *at != '\0' ? std::from_chars(at + 1, shape.c_str() + shape.size(), side).ptr : at;
        if (side == 0) {
            return {};
        }
        sides.push_back(static_cast<double>(side));
    }
    return sides;
}

} // namespace

std::optional<GridFill> grid_fill(const std::string& shape, const KernelResources& resources) {
    const std::vector<double> global = sides_after(shape, "GWS[");
    const std::vector<double> local = sides_after(shape, "LWS[");
    if (global.empty() || global.size() > 3) {
        return std::nullopt;
    }
    GridFill fill;
    fill.work_items = 1;
    for (std::size_t i = 0; i < global.size(); ++i) {
        fill.work_items *= global[i];
        if (local.size() == global.size()) {
            fill.group_size = fill.group_size.value_or(1) * local[i];
            fill.groups = fill.groups.value_or(1) * std::ceil(global[i] / local[i]);
        }
    }
    const auto multiple = static_cast<double>(resources.work_group_multiple.value_or(0));
    if (const auto units = static_cast<double>(resources.compute_units.value_or(0)); units > 0) {
        // A driver that chooses gains nothing from groups under the size that it prefers.
        const double groups = fill.groups.value_or(std::ceil(fill.work_items / std::max(multiple, 1.0)));
        fill.units_share = std::min(groups / units, 1.0);
    }
    if (fill.group_size && multiple > 0) {
        fill.lanes_share = *fill.group_size / (std::ceil(*fill.group_size / multiple) * multiple);
    }
    return fill;
}

} // namespace clgauge::detail
