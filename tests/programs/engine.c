// Work for the test driver, to be linked to one OpenCL library or another. With MAIN it is a program,
// and with FROM_SOURCE it suits a real driver.
#include "plain_opencl.h"

/// Launches k_1000 that many times, and returns how many platforms it has seen.
int engine(int launches) {
    const struct Device device = open_device();
#ifdef FROM_SOURCE
    const char* source = "kernel void k_1000() {}";
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k_1000", NULL);
#else
    cl_kernel kernel = named_kernel(device, "k_1000");
#endif
    const size_t size = 1;
    for (int i = 0; i < launches; ++i) {
        check(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    }
    check(clFinish(device.queue));
    cl_uint platforms = 0;
    check(clGetPlatformIDs(0, NULL, &platforms));
    return (int)platforms;
}

#ifdef MAIN
int main(void) {
    return engine(5000) == 1 ? 0 : 1;
}
#endif
