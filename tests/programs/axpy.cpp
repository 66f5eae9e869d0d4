// CLBlast's Saxpy and Daxpy, whose kernels share a name and options.
#include "plain_opencl.h"

#include <clblast_c.h>

int main() {
    Device device = open_device();
    constexpr std::size_t count = 1000;
    cl_mem x = clCreateBuffer(device.context, CL_MEM_READ_WRITE, count * sizeof(double), nullptr, nullptr);
    cl_mem y = clCreateBuffer(device.context, CL_MEM_READ_WRITE, count * sizeof(double), nullptr, nullptr);
    for (int i = 0; i < 3; ++i) {
        check(CLBlastSaxpy(count, 2, x, 0, 1, y, 0, 1, &device.queue, nullptr));
    }
    check(CLBlastDaxpy(count, 2, x, 0, 1, y, 0, 1, &device.queue, nullptr));
    check(clFinish(device.queue));
}
