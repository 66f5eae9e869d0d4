// The shortest time that a device reports, and the step in which its timer really goes.
#pragma once

#include "opencl/device_description.hpp"

#include <optional>

namespace clgauge::detail {

/// In ns.
struct TimerLimits {
    double empty_launch = 0;
    double tick = 0;
};

/// Launches an empty kernel the first time that it is asked about a device. Empty if that cannot be done.
std::optional<TimerLimits> timer_limits_of(const DeviceDescription& device);

} // namespace clgauge::detail
