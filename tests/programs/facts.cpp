// Cases that declare their work, and launches of several shapes, for the tests of kernels' facts.
#include "plain_opencl.h"

#include <clgauge/clgauge.hpp>

namespace {

using clgauge::Test;

const Device& device() {
    static const Device shared = open_device();
    return shared;
}

void launch(cl_kernel kernel, std::size_t items, std::size_t group) {
    check(clEnqueueNDRangeKernel(device().queue, kernel, 1, nullptr, &items, group != 0 ? &group : nullptr, 0, nullptr,
                                 nullptr));
}

/// On the test driver, this takes 200 µs.
void launch_known() {
    static cl_kernel kernel = named_kernel(device(), "k_200000");
    launch(kernel, 4096, 64);
}

void grid(Test& test) {
    cl_kernel kernel = named_kernel(device(), "k_200000");
    cl_kernel slight = named_kernel(device(), "slight_100");
    check(clSetKernelArg(kernel, 0, 2048, nullptr));
    test.measure([&] {
        launch(kernel, test.get<std::size_t>("items"), test.get<std::size_t>("group"));
        launch(slight, 1, 1);
    });
    clReleaseKernel(kernel);
    clReleaseKernel(slight);
}

void real(Test& test) {
    constexpr std::size_t count = 1 << 20;
    const char* source = R"(kernel void scale(global float* data) {
        local float tile[64];
        tile[get_local_id(0)] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = 3 * tile[63 - get_local_id(0)];
    })";
    cl_program program = clCreateProgramWithSource(device().context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "scale", nullptr);
    cl_mem data = clCreateBuffer(device().context, CL_MEM_READ_WRITE, count * sizeof(float), nullptr, nullptr);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &data));
    test.bytes(count * sizeof(float));
    test.flops(count);
    test.measure([&] { launch(kernel, count, 64); });
    clReleaseMemObject(data);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

} // namespace

CLGAUGE_CASE("bytes", [](Test& test) {
    test.bytes(test.get<std::uint64_t>("n"));
    test.measure(launch_known);
}).over("n", {400'000, 3'200'000});
CLGAUGE_CASE("flops", [](Test& test) {
    test.compare({{"only", launch_known}});
    test.flops(1'600'000);
});
CLGAUGE_CASE("host", [](Test& test) {
    test.bytes(8);
    test.flops(8);
    test.measure([] {});
});
CLGAUGE_CASE("tuned", [](Test& test) {
    if (test.is_trial()) { // The plain run after the search would show its share.
        test.bytes(8);
        test.flops(8);
    }
    test.measure(launch_known);
}).tune("x", {1, 2});
CLGAUGE_CASE("grid", grid).over("items", {4096}).over("group", {64});
CLGAUGE_CASE("real", real);
