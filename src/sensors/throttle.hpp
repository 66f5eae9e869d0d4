// Why a GPU holds its clocks down, where NVML tells.
#pragma once

#include "record/device_description.hpp"

#include <vector>

namespace clgauge::detail {

/// Such as "its power limit". Empty if it runs freely, or nothing is known.
std::vector<std::string> throttle_causes(const DeviceDescription& device);

} // namespace clgauge::detail
