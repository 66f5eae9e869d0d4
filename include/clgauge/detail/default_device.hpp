// The compiled half of <clgauge/opencl.hpp>, in terms of the C API.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <CL/cl.h>
#include <clgauge/error.hpp>

namespace clgauge::detail {

// clgauge owns these three, so the caller does not release them.
cl_device_id default_device();
cl_context default_context();
cl_command_queue default_queue();

// The caller releases these two.
cl_program build_program(const std::string& source, const std::string& options);
cl_kernel create_kernel(cl_program program, const std::string& name);

void require_fit(cl_kernel kernel, std::size_t dimensions, const std::size_t* local);

} // namespace clgauge::detail
