// Cases for a real driver, as a newcomer writes them.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <cstdio>

namespace {

constexpr auto source = "kernel void set(global int* data, int value) { data[get_global_id(0)] = value; }";
constexpr std::size_t ints = 1 << 20;

template <typename Value>
void fill_and_read(clgauge::Test& test) {
    cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer data{queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, ints * sizeof(int)};
    cl::Kernel kernel = clgauge::opencl::kernel(source, "set");
    std::vector<int> values(ints);
    kernel.setArg(0, data);
    kernel.setArg(1, Value{1});
    int calls = 0;
    test.measure([&] {
        ++calls;
        for (const std::size_t count : {ints, std::size_t{4}}) {
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, count);
            queue.enqueueReadBuffer(data, CL_TRUE, 0, count * sizeof(int), values.data());
        }
    });
    std::printf("%d calls\n", calls);
}

} // namespace

CLGAUGE_CASE("right", fill_and_read<int>);
CLGAUGE_CASE("wrong_argument", fill_and_read<double>);
CLGAUGE_CASE("host", [](clgauge::Test& test) { test.measure([] { clgauge::keep(std::string(100, 'x')); }); });
CLGAUGE_CASE("asks_for_power", [](clgauge::Test& test) { test.measure([] {}).at("Power/[total] energy"); });
