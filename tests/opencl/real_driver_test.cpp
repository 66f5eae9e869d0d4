// Tests the hooks on real drivers, which are PoCL and Oclgrind.
#include "opencl/info.hpp"
#include "support/rig.hpp"

#include <thread>

using namespace clgauge;
using detail::info;

namespace {

/// Hands out events, and adds up their times by hand.
class ByHand {
public:
    cl_event* operator()(const std::string& key) { return &events_[key].emplace_back(); }

    void check(const MeasurementsMap& map) const {
        for (const auto& [key, events] : events_) {
            cl_ulong sum = 0;
            for (cl_event event : events) {
                REQUIRE(event != nullptr);
                sum += info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END).value() -
                       info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START).value();
                clReleaseEvent(event);
            }
            INFO(key);
            CHECK(map.at("OpenCLTimer/" + key).sum() == sum);
            CHECK(map.at("OpenCLTimer/" + key).details().calls == events.size());
        }
    }

private:
    std::map<std::string, std::vector<cl_event>> events_;
};

constexpr cl_image_format rgba{CL_RGBA, CL_UNSIGNED_INT8};

} // namespace

TEST_CASE("a kernel's time is that of its events, and its result is right", "[real]") {
    Rig rig;
    cl_command_queue queue = rig.new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = rig.kernel("count", "kernel void count(global int* x) { x[get_global_id(0)] += 1; }");
    std::vector<int> numbers(256);
    cl_mem buffer = rig.buffer(1024);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1024, numbers.data(), 0, nullptr, nullptr);
    ByHand by_hand;
    const MeasurementsMap map = rig.measure([&] { rig.launch(kernel, 0, queue, 256, by_hand("count")); }, 5);
    by_hand.check(map);

    // This launch goes to a queue that did not ask for profiling, and has no event.
    CHECK(rig.measure([&] { rig.launch(kernel, 0, nullptr, 256); }).at("OpenCLTimer/count GWS[256] #0").min() > 0);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1024, numbers.data(), 0, nullptr, nullptr);
    CHECK(numbers == std::vector<int>(256, 6));
}

TEST_CASE("each form of transfer is timed and sized", "[real]") {
    Rig rig;
    cl_command_queue q = rig.new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_mem a = rig.buffer(1024);
    cl_mem b = rig.buffer(1024);
    cl_mem image =
        rig.keep(clCreateImage2D(rig.context, CL_MEM_READ_WRITE, &rgba, 8, 8, 0, nullptr, nullptr), clReleaseMemObject);
    cl_mem other =
        rig.keep(clCreateImage2D(rig.context, CL_MEM_READ_WRITE, &rgba, 8, 8, 0, nullptr, nullptr), clReleaseMemObject);
    std::vector<char> host(1024);
    const std::array<std::size_t, 3> zero{};
    const std::array<std::size_t, 3> box{4, 2, 1};
    const std::size_t* const o = zero.data();
    const std::size_t* const r = box.data();
    ByHand event;
    const MeasurementsMap map = rig.measure([&] {
        clEnqueueWriteBuffer(q, a, CL_TRUE, 0, 1000, host.data(), 0, nullptr, event("[write]"));
        clEnqueueWriteBufferRect(q, a, CL_TRUE, o, o, r, 0, 0, 0, 0, host.data(), 0, nullptr, event("[write]"));
        clEnqueueWriteImage(q, image, CL_TRUE, o, r, 0, 0, host.data(), 0, nullptr, event("[write]"));
        clEnqueueReadBuffer(q, a, CL_TRUE, 0, 500, host.data(), 0, nullptr, event("[read]"));
        clEnqueueReadBufferRect(q, a, CL_TRUE, o, o, r, 0, 0, 0, 0, host.data(), 0, nullptr, event("[read]"));
        clEnqueueReadImage(q, image, CL_TRUE, o, r, 0, 0, host.data(), 0, nullptr, event("[read]"));
        clEnqueueCopyBuffer(q, a, b, 0, 0, 200, 0, nullptr, event("[copy]"));
        clEnqueueCopyBufferRect(q, a, b, o, o, r, 0, 0, 0, 0, 0, nullptr, event("[copy]"));
        clEnqueueCopyImage(q, image, other, o, o, r, 0, nullptr, event("[copy]"));
        clEnqueueCopyImageToBuffer(q, image, b, o, r, 0, 0, nullptr, event("[copy]"));
        clEnqueueCopyBufferToImage(q, a, image, 0, o, r, 0, nullptr, event("[copy]"));
        clEnqueueFillBuffer(q, a, host.data(), 4, 0, 100, 0, nullptr, event("[fill]"));
        clEnqueueFillImage(q, image, host.data(), o, r, 0, nullptr, event("[fill]"));
        std::size_t pitch = 0;
        void* mapped = clEnqueueMapBuffer(q, a, CL_TRUE, CL_MAP_READ, 0, 64, 0, nullptr, event("[map]"), nullptr);
        clEnqueueUnmapMemObject(q, a, mapped, 0, nullptr, event("[unmap]"));
        mapped = clEnqueueMapImage(q, image, CL_TRUE, CL_MAP_READ, o, r, &pitch, nullptr, 0, nullptr, event("[map]"),
                                   nullptr);
        clEnqueueUnmapMemObject(q, image, mapped, 0, nullptr, event("[unmap]"));
        clEnqueueMigrateMemObjects(q, 1, &a, 0, 0, nullptr, event("[migrate]"));
    });
    event.check(map);
    for (const auto& [kind, bytes] : std::map<std::string, std::uint64_t>{
             {"write", 1040}, {"read", 540}, {"copy", 304}, {"fill", 132}, {"map", 96}, {"migrate", 1024}}) {
        CHECK(map.at("OpenCLTimer/[" + kind + "]").details().bytes == bytes);
    }
}

TEST_CASE("SVM is timed and its memory followed", "[pocl]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLMemoryUsage>());
    cl_command_queue q = rig.new_queue(CL_QUEUE_PROFILING_ENABLE);
    ByHand event;
    const MeasurementsMap map = rig.measure([&] {
        void* a = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 4096, 0);
        void* b = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 1024, 0);
        const int pattern = 7;
        const void* migrated = a;
        const std::size_t size = 512;
        clEnqueueSVMMemFill(q, a, &pattern, sizeof pattern, 4096, 0, nullptr, event("[fill]"));
        clEnqueueSVMMemcpy(q, CL_FALSE, b, a, 1024, 0, nullptr, event("[copy]"));
        clEnqueueSVMMigrateMem(q, 1, &migrated, &size, 0, 0, nullptr, event("[migrate]"));
        clEnqueueSVMMap(q, CL_TRUE, CL_MAP_READ, b, 1024, 0, nullptr, event("[map]"));
        CHECK(*static_cast<int*>(b) == 7);
        clEnqueueSVMUnmap(q, b, 0, nullptr, event("[unmap]"));
        clFinish(q);
        clSVMFree(rig.context, a);
        clEnqueueSVMFree(q, 1, &b, nullptr, nullptr, 0, nullptr, nullptr);
    });
    event.check(map);
    CHECK(raw(map, "OpenCLMemoryUsage/peak") == Integers{5120});
    CHECK(raw(map, "OpenCLMemoryUsage/leaked") == Integers{0});
}

TEST_CASE("images count as memory, and a sub-buffer only keeps its parent alive", "[real]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLMemoryUsage>());
    const MeasurementsMap map = rig.measure([&] {
        cl_mem parent = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 4096, nullptr, nullptr);
        const cl_buffer_region part{0, 1024};
        rig.keep(clCreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &part, nullptr),
                 clReleaseMemObject);
        clReleaseMemObject(parent);
        clReleaseMemObject(clCreateImage2D(rig.context, CL_MEM_READ_WRITE, &rgba, 8, 8, 0, nullptr, nullptr));
    });
    CHECK(raw(map, "OpenCLMemoryUsage/allocations") == Integers{2});
    CHECK(raw(map, "OpenCLMemoryUsage/peak") == Integers{4096 + 256});
    CHECK(raw(map, "OpenCLMemoryUsage/leaked") == Integers{4096});
}

TEST_CASE("a real driver's timer passes for right, also with pauses between launches", "[real]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("fill", "kernel void fill(global int* x) { x[get_global_id(0)] = 1; }");
    cl_mem buffer = rig.buffer(1024);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    const auto pause = [] { std::this_thread::sleep_for(std::chrono::milliseconds{5}); };
    CHECK(rig.measure([&] { pause(), rig.launch(kernel, 0, nullptr, 256); }, 10).at("OpenCLTimer/fill").count() == 10);
}
