// `clgauge devices`, and calibrating for the tool's other commands.
#pragma once

#include "device/calibration.hpp"
#include "options/options.hpp"

namespace clgauge::detail {

int list_or_calibrate_devices(const Options& options);

/// Has a child of ours do it, so that a driver which crashes or hangs costs no results. Throws `Error`.
Calibration calibrate_in_child(const DeviceDescription& device);

} // namespace clgauge::detail
