// Kernels whose times should repeat from process to process, and one that shows what --cold does.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

namespace {

constexpr auto source = R"(
kernel void spin(global float* out, int steps) {
    float x = get_global_id(0);
    for (int i = 0; i < steps; ++i) x = x * 0.999f + 0.5f;
    out[get_global_id(0)] = x;
}
kernel void scan(global float4* data, int unused) {
    if (data[get_global_id(0)].x < 0) data[0] = 0;
})";

void run(clgauge::Test& test, const char* name, std::size_t items, int steps) {
    const cl::CommandQueue queue = clgauge::opencl::queue();
    std::vector<float> ones(4 * items, 1.0F);
    const cl::Buffer data{queue, ones.begin(), ones.end(), false};
    cl::Kernel kernel = clgauge::opencl::kernel(source, name);
    kernel.setArg(0, data);
    kernel.setArg(1, steps);
    test.measure([&] { queue.enqueueNDRangeKernel(kernel, cl::NullRange, items); });
}

void spin(clgauge::Test& test) {
    run(test, "spin", 1 << 18, test.get<int>("steps"));
}

void scan(clgauge::Test& test) {
    run(test, "scan", test.get<std::size_t>("MiB") << 16U, 0);
}

} // namespace

CLGAUGE_CASE("spin", spin).over("steps", {1, 15'000, 100'000, 1'000'000});
CLGAUGE_CASE("scan", scan).over("MiB", {20, 512});
