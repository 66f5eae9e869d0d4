// Measures what launches and their events cost on a device, on queues of clgauge's own.
#pragma once

#include "record/device_description.hpp"

namespace clgauge::detail {

/// What timing adds to a command, in ns, apart from reading its stamps.
struct EventCost {
    double added = 0;   ///< by an event with stamps, where the program wants none
    double flagged = 0; ///< by stamps on an event that the program wants anyway
    double bare = 0;    ///< by a profiling queue, where nobody wants an event
};

/// All in ns.
struct Calibration {
    double launch = 0;      ///< one of many empty launches in a row, untimed
    double empty_event = 0; ///< the median time of an empty kernel's event
    double least_event = 0;
    double tick = 0;        ///< the step in which the timer really goes; 0 if none was seen
    double lengthening = 0; ///< by which an event's time exceeds the command's share of an untimed run
    EventCost host_bound;   ///< while the device waits for each command
    EventCost device_bound; ///< while commands wait for the device
    double reading = 0;     ///< asking an event for its status and stamps, and releasing it
};

/// Takes about 0.1 s and the build of a kernel. Throws `Error`.
Calibration measure_calibration(const DeviceDescription& device);

} // namespace clgauge::detail
