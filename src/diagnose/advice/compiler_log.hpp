// Reads a kernel's registers and spills from the build log that NVIDIA's -cl-nv-verbose gives.
#pragma once

#include <clgauge/details.hpp>

namespace clgauge::detail {

/// It leaves what the log does not tell of that kernel as it is.
void add_logged_resources(KernelResources& resources, const std::string& log, const std::string& kernel);

} // namespace clgauge::detail
