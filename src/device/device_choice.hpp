// Picks the device that --device names.
#pragma once

#include "record/device_description.hpp"

#include <vector>

namespace clgauge::detail {

/// Returns the devices in the order of their indices for --device.
std::vector<DeviceDescription> list_devices();

/// Finds a device by its index or a part of its name. An empty `wanted` prefers a GPU. Throws `Error`.
std::size_t choose_device(const std::vector<DeviceDescription>& devices, const std::string& wanted);

/// Chooses the device of `clgauge::opencl::device()`. Throws `Error` at once if `wanted` names no device.
void set_default_device(const std::string& wanted);

} // namespace clgauge::detail
