// A queue and kernels through the C API, for programs in C or C++ that know nothing of clgauge.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(modernize-*)
struct Device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
};

static inline void check(cl_int code) {
    if (code != CL_SUCCESS) {
        (void)fprintf(stderr, "OpenCL error %d\n", code);
        exit(99);
    }
}

static inline struct Device open_device(void) {
    struct Device device = {NULL, NULL, NULL};
    cl_platform_id platform = NULL;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device.id, NULL));
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, NULL);
    device.queue = clCreateCommandQueue(device.context, device.id, 0, NULL);
    return device;
}

/// For the test driver: from a binary, since its XRT form has no compiler.
static inline cl_kernel named_kernel(struct Device device, const char* name) {
    const unsigned char* binary = (const unsigned char*)"x";
    const size_t size = 1;
    cl_program program = clCreateProgramWithBinary(device.context, 1, &device.id, &size, &binary, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clReleaseProgram(program);
    return kernel;
}
// NOLINTEND(modernize-*)
