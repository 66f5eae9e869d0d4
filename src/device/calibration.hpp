// Measures what launches and their events cost on a device, on queues of clgauge's own.
#pragma once

#include "record/device_description.hpp"

namespace clgauge::detail {

/// Says what timing adds to a command, in ns, apart from reading its stamps.
struct EventCost {
    double added = 0;   ///< This is the cost of an event with stamps, where the program wants no event.
    double flagged = 0; ///< This is the cost of stamps on an event that the program wants anyway.
    double bare = 0;    ///< This is the cost of a profiling queue, where nobody wants an event.
};

/// All times are in ns.
struct Calibration {
    double launch = 0;      ///< One of many empty, untimed launches in a row takes this long.
    double empty_event = 0; ///< This is the median time of an empty kernel's event.
    double shortest_event = 0;
    double tick = 0;        ///< The timer really advances in steps of this size. It is 0 if none was seen.
    double lengthening = 0; ///< An event's time exceeds the command's share of an untimed run by this much.
    EventCost host_bound;   ///< These costs apply while the device waits for each command.
    EventCost device_bound; ///< These costs apply while commands wait for the device.
    double reading = 0;     ///< It takes this long to ask an event for its status and stamps, and to release it.
};

/// Takes about 0.1 s, plus the time to build a kernel. Throws `Error`.
Calibration measure_calibration(const DeviceDescription& device);

} // namespace clgauge::detail
