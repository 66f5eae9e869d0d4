// Lists and describes OpenCL devices.
#pragma once

#include "opencl/api.hpp"
#include "record/device_description.hpp"

#include <vector>

namespace clgauge::detail {

/// Both lists are empty where there is no OpenCL loader.
std::vector<cl_platform_id> all_platforms();
std::vector<cl_device_id> all_devices();

DeviceDescription describe_device(cl_device_id device);

} // namespace clgauge::detail
