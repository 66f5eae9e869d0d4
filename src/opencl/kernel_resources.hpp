// Asks the driver what a kernel uses of a device.
#pragma once

#include "opencl/api.hpp"

#include <clgauge/details.hpp>

namespace clgauge::detail {

/// `local_bytes` includes the local arguments as they are set now.
KernelResources resources_of(cl_kernel kernel, cl_device_id device);

} // namespace clgauge::detail
