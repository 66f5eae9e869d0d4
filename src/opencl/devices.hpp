// Lists and describes OpenCL devices.
#pragma once

#include "opencl/api.hpp"
#include "record/device_description.hpp"

#include <vector>

namespace clgauge::detail {

/// Empty where there is no loader, too.
std::vector<cl_platform_id> all_platforms();
std::vector<cl_device_id> all_devices();

DeviceDescription describe_device(cl_device_id device);

} // namespace clgauge::detail
