// Implements `clgauge devices`, and calibrates devices for the tool's other commands.
#pragma once

#include "options/options.hpp"
#include "record/device_description.hpp"

namespace clgauge::detail {

int list_or_calibrate_devices(const Options& options);

/// This `Calibrator` works in a child process, so that a driver that crashes or hangs costs no results.
std::string calibrate_in_child(const DeviceDescription& device, const char* part);

} // namespace clgauge::detail
