// Declares the OpenCL C API, with every function that a program may call.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

// The hooks are defined against these declarations, and must be exported whatever the default visibility.
#pragma GCC visibility push(default)
#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_gl.h>
#pragma GCC visibility pop

// cl_khr_command_buffer is provisional, so not every cl_ext.h declares it.
struct _cl_command_buffer_khr;
