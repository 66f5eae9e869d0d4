// Decides which rails have to do with the OpenCL devices in use.
#pragma once

#include "record/device_description.hpp"
#include "sensors/found_rail.hpp"

namespace clgauge::detail {

/// Returns whether the rail is of a GPU card that is not known to be among the `devices`. If no device is in use, the
/// whole machine is being measured, and the answer is no.
bool is_unused_card(const FoundRail& rail, const std::vector<DeviceDescription>& devices);

bool has_own_rail(const DeviceDescription& device, const FoundRails& rails);

/// Returns whether a total of the rails marked in `counts` lacks the device, because none is known to cover it.
bool is_outside_total(const DeviceDescription& device, const FoundRails& rails, const std::vector<bool>& counts);

} // namespace clgauge::detail
