// Lets a tracer hear of each region in its own thread, as it begins and ends.
#pragma once

#include <clgauge/detail/region_link.hpp>

namespace clgauge::detail {

using RegionTap = void (*)(const RegionLink& link, bool begins);

/// It is called while `region_flag::lttng_listener` is among the listeners.
extern std::atomic<RegionTap> region_tap;

/// Offers this copy's regions to its hooks, and to those of `clgauge run`. Only the first call counts. The preloaded
/// copy calls it only for the C header, so that the launches of other programs need not look for a region.
void announce_regions();

/// Tells the listeners of a region that has no length, and lies in no other.
void report_instant(const char* name);

/// Returns whether this process runs under `clgauge run`.
bool is_under_clgauge_run();

} // namespace clgauge::detail
