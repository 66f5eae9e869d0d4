// Tells why a GPU holds its clocks down, where NVML knows.
#pragma once

#include "record/device_description.hpp"

#include <vector>

namespace clgauge::detail {

/// Returns phrases such as "its power limit". There are none if the GPU runs freely, or if nothing is known.
std::vector<std::string> throttle_causes(const DeviceDescription& device);

} // namespace clgauge::detail
