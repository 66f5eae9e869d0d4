// A C program for a real driver: five launches between a write and a read.
#include "plain_opencl.h"

int main(void) {
    const struct Device device = open_device();
    const char* source = "kernel void count(global int* x) { x[get_global_id(0)] += 1; }";
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "count", NULL);
    int numbers[256] = {0};
    const size_t size = 256;
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_READ_WRITE, sizeof numbers, NULL, NULL);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    check(clEnqueueWriteBuffer(device.queue, buffer, CL_FALSE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    for (int i = 0; i < 5; ++i) {
        check(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    }
    check(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    return numbers[255] == 5 ? 0 : 1;
}
