// Decides which rails have to do with the OpenCL devices in use.
#pragma once

#include "record/device_description.hpp"
#include "sensors/found_rail.hpp"

namespace clgauge::detail {

/// Whether the rail is that of a GPU card which is not known to be among the `devices`. With no device in use, the
/// subject is the whole machine, and no card is another's.
bool is_another_card(const FoundRail& rail, const std::vector<DeviceDescription>& devices);

bool has_own_rail(const DeviceDescription& device, const FoundRails& rails);

/// Whether a total of the rails marked in `counts` lacks what the device draws, because no rail is known to cover it.
bool is_outside_total(const DeviceDescription& device, const FoundRails& rails, const std::vector<bool>& counts);

} // namespace clgauge::detail
