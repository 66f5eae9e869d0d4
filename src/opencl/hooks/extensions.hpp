// Functions of extensions, which a program gets by address and so never by our symbols.
#pragma once

#include "opencl/symbol_table.hpp"

namespace clgauge::detail {

/// What the program is given for the driver's function at `address`.
Address redirect_extension(const char* name, Address address);

using CreateQueue = decltype(&::clCreateCommandQueueWithProperties);

/// The hook of that function, around the driver's `create`.
cl_command_queue create_queue_with_properties(CreateQueue create, cl_context context, cl_device_id device,
                                              const cl_queue_properties* properties, cl_int* error);

} // namespace clgauge::detail
