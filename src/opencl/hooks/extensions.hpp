// Hooks the functions of extensions, which a program gets by address and so never through our symbols.
#pragma once

#include "opencl/symbol_table.hpp"

namespace clgauge::detail {

/// Returns what the program is given in place of the driver's function at `address`.
Address redirect_extension(const char* name, Address address);

using CreateQueue = decltype(&::clCreateCommandQueueWithProperties);

/// Does the work of the hook for clCreateCommandQueueWithProperties or its KHR form, around the driver's `create`.
cl_command_queue create_queue_with_properties(CreateQueue create, cl_context context, cl_device_id device,
                                              const cl_queue_properties* properties, cl_int* error);

} // namespace clgauge::detail
