// Implements `clgauge devices`, and calibrates devices for the tool's other commands.
#pragma once

#include "device/calibration.hpp"
#include "options/options.hpp"

namespace clgauge::detail {

int list_or_calibrate_devices(const Options& options);

/// Calibrates in a child process, so that a driver that crashes or hangs costs no results. Throws `Error`.
Calibration calibrate_in_child(const DeviceDescription& device);

} // namespace clgauge::detail
