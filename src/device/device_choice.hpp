// Picks the device that --device names.
#pragma once

#include "record/device_description.hpp"

#include <vector>

namespace clgauge::detail {

/// In the order that gives each its index.
std::vector<DeviceDescription> list_devices();

/// By index or by a part of the name; for an empty `wanted`, a GPU if there is one. Throws `Error`.
std::size_t choose_device(const std::vector<DeviceDescription>& devices, const std::string& wanted);

/// For `clgauge::opencl::device()`. Throws `Error` at once if `wanted` names no device.
void set_default_device(const std::string& wanted);

} // namespace clgauge::detail
