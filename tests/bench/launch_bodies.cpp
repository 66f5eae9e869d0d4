// Bodies of short launches, whose wall time the OpenCL instruments must leave alone.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

namespace {

void launch(clgauge::Test& test) {
    const cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer out{clgauge::opencl::context(), CL_MEM_WRITE_ONLY, 1024 * sizeof(float)};
    cl::Kernel kernel = clgauge::opencl::kernel("kernel void set(global float* x) { x[get_global_id(0)] = 1; }", "set");
    kernel.setArg(0, out);
    const int launches = test.get<int>("launches");
    const bool wants_events = test.get<bool>("events");
    test.measure([&] {
        for (int i = 0; i < launches; ++i) {
            cl::Event event;
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1024, cl::NullRange, nullptr,
                                       wants_events ? &event : nullptr);
        }
    });
}

} // namespace

CLGAUGE_CASE("short", launch).over("events", {false, true}).over("launches", {1, 10, 100});
