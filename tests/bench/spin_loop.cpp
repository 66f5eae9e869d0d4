// Launches a kernel of some length in a loop, and prints the ns that the loop took. It does not link clgauge.
//
//     spin_loop STEPS LAUNCHES LAUNCHES_BETWEEN_SYNCS
#include "../programs/plain_opencl.h"

#include <chrono>
#include <string>

int main(int argc, char** argv) {
    if (argc != 4) {
        return 2;
    }
    const Device device = open_device();
    const char* source = R"(kernel void spin(global float* out, int steps) {
        float x = 1;
        for (int i = 0; i < steps; ++i) x = x * 0.999f + 0.5f;
        if (steps != 0) *out = x;
    })";
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "spin", nullptr);
    cl_mem out = clCreateBuffer(device.context, CL_MEM_WRITE_ONLY, sizeof(float), nullptr, nullptr);
    const int steps = std::stoi(argv[1]);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    check(clSetKernelArg(kernel, 1, sizeof steps, &steps));
    const auto loop = [&, between_syncs = std::stoi(argv[3])](int launches) {
        const std::size_t one = 1;
        for (int i = 1; i <= launches; ++i) {
            check(clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr));
            check(i % between_syncs == 0 || i == launches ? clFinish(device.queue) : CL_SUCCESS);
        }
    };
    loop(1);
    const auto start = std::chrono::steady_clock::now();
    loop(std::stoi(argv[2]));
    printf("%.0f\n", std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now() - start}.count());
}
