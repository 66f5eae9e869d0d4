// Tests the commands that come through the functions of extensions.
#include "opencl/info.hpp"
#include "support/rig.hpp"

using namespace clgauge;

namespace {

/// Calls the extension's function with exactly these types.
template <typename Result = cl_int, typename... Arguments>
Result call_extension(const Rig& rig, const char* name, Arguments... arguments) {
    void* const address = clGetExtensionFunctionAddressForPlatform(rig.platform, name);
    REQUIRE(address != nullptr);
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
}

constexpr const cl_event* no_waits = nullptr;
constexpr cl_event* no_event = nullptr;

_cl_command_buffer_khr* new_command_buffer(const Rig& rig) {
    return call_extension<_cl_command_buffer_khr*>(rig, "clCreateCommandBufferKHR", 1U, &rig.queue,
                                                   static_cast<const cl_ulong*>(nullptr),
                                                   static_cast<cl_int*>(nullptr));
}

cl_int enqueue_on_its_own_queue(const Rig& rig, _cl_command_buffer_khr* buffer) {
    return call_extension(rig, "clEnqueueCommandBufferKHR", 0U, static_cast<cl_command_queue*>(nullptr), buffer, 0U,
                          no_waits, no_event);
}

} // namespace

TEST_CASE("the commands of Intel's and Arm's shared memory are transfers like any other", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLCalls>());
    void* const to = &rig;
    const void* const from = &rig;
    const auto enqueue = [&](const char* name, auto... arguments) {
        CHECK(call_extension(rig, name, rig.queue, arguments..., 0U, no_waits, no_event) == CL_SUCCESS);
    };
    const MeasurementsMap map = rig.measure([&] {
        enqueue("clEnqueueMemcpyINTEL", cl_bool{CL_TRUE}, to, from, size_t{1000});
        enqueue("clEnqueueSVMMemcpyARM", cl_bool{CL_FALSE}, to, from, size_t{200});
        enqueue("clEnqueueMemFillINTEL", to, from, size_t{4}, size_t{400});
        enqueue("clEnqueueMemsetINTEL", to, cl_int{0}, size_t{50});
        enqueue("clEnqueueSVMMemFillARM", to, from, size_t{1}, size_t{6});
        enqueue("clEnqueueMigrateMemINTEL", from, size_t{30}, cl_mem_migration_flags{0});
        enqueue("clEnqueueSVMMapARM", cl_bool{CL_TRUE}, cl_map_flags{CL_MAP_READ}, to, size_t{20});
        enqueue("clEnqueueSVMUnmapARM", to);
    });
    CHECK(raw(map, "OpenCLTimer/[copy]") == Integers{1200});
    CHECK(map.at("OpenCLTimer/[fill]").details().bytes == 456U);
    CHECK(raw(map, "OpenCLTimer/[transfers]") == Integers{1706 + test_driver::unmap_ns});
    CHECK(!map.at("OpenCLTimer/[transfers]").details().partial);
    CHECK(map.at("OpenCLCalls/clEnqueueMemcpyINTEL").details().calls == 1U);
}

TEST_CASE("Intel's and Arm's allocations and pipes count as memory, and a buffer over one does not", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLMemoryUsage>());
    constexpr const cl_ulong* none = nullptr;
    constexpr cl_int* no_error = nullptr;
    const auto usm = [&](const char* name, size_t size, auto... device) {
        return call_extension<void*>(rig, name, rig.context, device..., none, size, 0U, no_error);
    };
    const auto svm = [&](size_t size) {
        return call_extension<void*>(rig, "clSVMAllocARM", rig.context, cl_svm_mem_flags{0}, size, 0U);
    };
    const auto buffer = [&](cl_mem_flags flags, size_t size, void* data) {
        return call_extension<cl_mem>(rig, "clCreateBufferWithPropertiesINTEL", rig.context, none, flags, size, data,
                                      no_error);
    };
    void* left = nullptr;
    const MeasurementsMap map = rig.measure([&] {
        left = usm("clHostMemAllocINTEL", 1);
        void* const on_device = usm("clDeviceMemAllocINTEL", 20'000, rig.devices[0]);
        void* const shared = usm("clSharedMemAllocINTEL", 300'000, rig.devices[0]);
        clReleaseMemObject(buffer(CL_MEM_USE_HOST_PTR, 300'000, shared));
        call_extension(rig, "clMemFreeINTEL", rig.context, on_device);
        call_extension(rig, "clMemBlockingFreeINTEL", rig.context, shared);
        call_extension<void>(rig, "clSVMFreeARM", rig.context, svm(40));
        void* queued = svm(500);
        void (*const no_callback)(cl_command_queue, cl_uint, void**, void*) = nullptr;
        call_extension(rig, "clEnqueueSVMFreeARM", rig.queue, 1U, &queued, no_callback, static_cast<void*>(nullptr), 0U,
                       no_waits, no_event);
        clReleaseMemObject(buffer(0, 6000, nullptr));
        clReleaseMemObject(clCreatePipe(rig.context, 0, 2, 3, nullptr, nullptr));
    });
    call_extension(rig, "clMemFreeINTEL", rig.context, left);
    CHECK(raw(map, "OpenCLMemoryUsage/allocations") == Integers{7});
    CHECK(raw(map, "OpenCLMemoryUsage/allocated") == Integers{326'547});
    CHECK(raw(map, "OpenCLMemoryUsage/peak") == Integers{320'001});
    CHECK(raw(map, "OpenCLMemoryUsage/leaked") == Integers{1});
}

TEST_CASE("acquiring and releasing objects of OpenGL and EGL is timed alike by symbol and by address", "[driver]") {
    Rig rig;
    const bool by_symbol = GENERATE(true, false);
    const std::vector<cl_mem> objects(1000, rig.buffer(4));
    const auto enqueue = [&](auto symbol, const char* name, cl_uint count) {
        CHECK((by_symbol ? symbol(rig.queue, count, objects.data(), 0, no_waits, no_event)
                         : call_extension(rig, name, rig.queue, count, objects.data(), 0U, no_waits, no_event)) ==
              CL_SUCCESS);
    };
    const MeasurementsMap map = rig.measure([&] {
        enqueue(clEnqueueAcquireGLObjects, "clEnqueueAcquireGLObjects", 1);
        enqueue(clEnqueueReleaseGLObjects, "clEnqueueReleaseGLObjects", 10);
        enqueue(clEnqueueAcquireEGLObjectsKHR, "clEnqueueAcquireEGLObjectsKHR", 100);
        enqueue(clEnqueueReleaseEGLObjectsKHR, "clEnqueueReleaseEGLObjectsKHR", 1000);
    });
    CHECK(raw(map, "OpenCLTimer/[migrate]") == Integers{1111});
    CHECK(raw(map, "OpenCLTimer/[transfers]") == Integers{1111});
    CHECK(map.unmeasured().empty());
}

TEST_CASE("a command buffer is one command among the kernels, and is waited for", "[driver]") {
    Rig rig;
    _cl_command_buffer_khr* const buffer = new_command_buffer(rig);
    const MeasurementsMap map = rig.measure([&] { CHECK(enqueue_on_its_own_queue(rig, buffer) == CL_SUCCESS); });
    CHECK(raw(map, "OpenCLTimer/[command buffer]") == Integers{test_driver::extension_work_ns});
    CHECK(raw(map, "OpenCLTimer/[kernels]") == Integers{test_driver::extension_work_ns});
    CHECK(map.unmeasured().empty());
}

TEST_CASE("a command buffer's time covers its commands, though PoCL stamps only its end", "[pocl]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("spin", "kernel void spin(global float* out) { float x = 1;"
                                          "for (int i = 0; i < 5000000; ++i) x = x * 0.999f + 0.5f; *out = x; }");
    cl_mem out = rig.buffer(4);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    const Number alone = rig.measure([&] { rig.launch(kernel); }, 5).at("OpenCLTimer/spin").min();

    _cl_command_buffer_khr* const buffer = new_command_buffer(rig);
    const size_t one = 1;
    for (int i = 0; i < 4; ++i) {
        REQUIRE(call_extension(rig, "clCommandNDRangeKernelKHR", buffer, nullptr, nullptr, kernel, 1U, nullptr, &one,
                               nullptr, 0U, nullptr, nullptr, nullptr) == CL_SUCCESS);
    }
    REQUIRE(call_extension(rig, "clFinalizeCommandBufferKHR", buffer) == CL_SUCCESS);
    const MeasurementsMap map = rig.measure([&] { CHECK(enqueue_on_its_own_queue(rig, buffer) == CL_SUCCESS); });
    CHECK(map.at("OpenCLTimer/[command buffer]").sum() > alone);
    call_extension(rig, "clReleaseCommandBufferKHR", buffer);
}

TEST_CASE("a call of an unknown enqueue function makes the totals partial, and is waited for", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<WallClock<>>());
    cl_kernel kernel = rig.kernel("k_5");
    const MeasurementsMap map = rig.measure(
        [&] { CHECK(call_extension(rig, "clEnqueueWorkTEST", rig.queue, 1, 2, 4, 8, 16, 32, 64, 128, 256) == 511); });
    CHECK(contains(map.unmeasured().at("OpenCLTimer/[other commands]").reason, "clEnqueueWorkTEST"));
    CHECK(map.find("OpenCLTimer/[transfers]") == nullptr);
    CHECK(map.at("Wall clock/Wall clock time").min() >= test_driver::extension_work_ns);
    CHECK(!rig.measure([&] { rig.launch(kernel); }).at("OpenCLTimer/[kernels]").details().partial);
}
