// Lets a tracer hear of each region in its own thread, as it begins and ends.
#pragma once

#include <clgauge/detail/region_link.hpp>

namespace clgauge::detail {

using RegionTap = void (*)(const RegionLink& link, bool begins);

/// It is called while `region_flag::lttng_listener` is among the listeners.
extern std::atomic<RegionTap> region_tap;

/// Returns whether this process runs under `clgauge run`.
bool is_under_clgauge_run();

} // namespace clgauge::detail
