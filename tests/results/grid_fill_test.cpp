// Tests how well grids are said to fill a device.
#include "results/grid_fill.hpp"
#include "support/catch.hpp"

using clgauge::detail::grid_fill;

namespace {

clgauge::KernelResources hundred_units() {
    clgauge::KernelResources resources;
    resources.compute_units = 100;
    resources.work_group_multiple = 32;
    return resources;
}

} // namespace

TEST_CASE("a grid's groups are counted along each side, with those that are not full") {
    const auto fill = grid_fill("GWS[20,15,1] LWS[8,3,1]", hundred_units()).value_or(clgauge::detail::GridFill{});
    CHECK(fill.work_items == 300);
    CHECK(fill.groups == 15.0);
    CHECK(fill.units_share == 0.15);
    CHECK(fill.lanes_share == 0.75);
}

TEST_CASE("a local size that the driver chooses is taken at its best") {
    const auto fill = grid_fill("GWS[1600]", hundred_units()).value_or(clgauge::detail::GridFill{});
    CHECK(fill.units_share == 0.5);
    CHECK_FALSE(fill.groups);
    CHECK_FALSE(fill.lanes_share);
}

TEST_CASE("no grid is called poor without the driver's facts, or without a shape") {
    const auto fill = grid_fill("GWS[1] LWS[1]", {});
    CHECK((fill && !fill->starves_units() && !fill->wastes_lanes()));
    for (const char* const shape : {"", "GWS[other]", "GWS[]", "GWS[0,4]", "GWS[", "GWS[4", "GWS[4,", "GWS[1,1,1,1]"}) {
        CHECK_FALSE(grid_fill(shape, hundred_units()));
    }
}
