// Sets clgauge's median for a kernel beside that of the same launches' events, read by hand.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

namespace {

constexpr auto source = R"(kernel void spin(global float* out, int steps) {
    float x = get_global_id(0);
    for (int i = 0; i < steps; ++i) { x = x * 0.999f + 1; }
    out[get_global_id(0)] = x;
})";

void spin(clgauge::Test& test) {
    constexpr std::size_t size = 1024;
    const cl::CommandQueue queue{clgauge::opencl::context(), clgauge::opencl::device(), CL_QUEUE_PROFILING_ENABLE};
    const cl::Buffer out{clgauge::opencl::context(), CL_MEM_WRITE_ONLY, size * sizeof(float)};
    cl::Kernel kernel = clgauge::opencl::kernel(source, "spin");
    kernel.setArg(0, out);
    kernel.setArg(1, test.get<int>("steps"));

    std::vector<cl::Event> events;
    const clgauge::MeasurementsMap& measured = test.measure([&] {
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, size, cl::NullRange, nullptr, &events.emplace_back());
    });
    const clgauge::Measurement& ours = measured.at("OpenCLTimer/spin");
    std::vector<cl_ulong> by_hand;
    for (std::size_t i = events.size() - ours.count(); i < events.size(); ++i) {
        by_hand.push_back(events[i].getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                          events[i].getProfilingInfo<CL_PROFILING_COMMAND_START>());
    }
    std::sort(by_hand.begin(), by_hand.end());
    test.info(std::to_string(static_cast<double>(by_hand[(by_hand.size() - 1) / 2] + by_hand[by_hand.size() / 2]) / 2));
}

} // namespace

CLGAUGE_CASE("Accuracy/spin", spin).over("steps", {0, 10'000, 200'000});
