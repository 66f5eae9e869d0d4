// Tests that the measured program cannot tell that it is measured.
#include "opencl/hooks/extensions.hpp"
#include "opencl/info.hpp"
#include "support/rig.hpp"

using namespace clgauge;
using detail::info;

TEST_CASE("a queue shows the properties that were asked for", "[driver]") {
    using List = std::vector<cl_queue_properties>;
    const List asked = GENERATE(List{}, List{0}, List{CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0},
                                List{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0});
    Rig rig;
    cl_command_queue queue = rig.keep(clCreateCommandQueueWithProperties(
                                          rig.context, rig.devices[0], asked.empty() ? nullptr : asked.data(), nullptr),
                                      clReleaseCommandQueue);
    List shown(8);
    std::size_t size = 99;
    REQUIRE(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 8 * sizeof(cl_queue_properties), shown.data(),
                                  &size) == CL_SUCCESS);
    shown.resize(size / sizeof(cl_queue_properties));
    CHECK(shown == asked);
    const cl_queue_properties flags = asked.size() > 1 ? asked[1] : 0;
    CHECK(info<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) == flags);

    cl_kernel kernel = rig.kernel("k_5");
    const MeasurementsMap map = rig.measure([&] {
        cl_event event = nullptr;
        rig.launch(kernel, 0, queue, 1, &event);
        CHECK(info<cl_uint>(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT) == 1U);
        CHECK(info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END).has_value() ==
              (flags == CL_QUEUE_PROFILING_ENABLE));
        clReleaseEvent(event);
    });
    CHECK(raw(map, "OpenCLTimer/k_5") == Integers{5});
}

TEST_CASE("a queue of cl_khr_create_command_queue is timed, and shows what was asked for", "[driver]") {
    Rig rig;
    // The extension's function is the core one under another name.
    const auto create = reinterpret_cast<detail::CreateQueue>(
        detail::redirect_extension("clCreateCommandQueueWithPropertiesKHR",
                                   detail::find_entry_point(detail::Function::clCreateCommandQueueWithProperties)));
    cl_kernel kernel = rig.kernel("k_5");
    for (const cl_queue_properties flags : {0U, unsigned{CL_QUEUE_PROFILING_ENABLE}}) { // The handle is reused.
        const std::array<cl_queue_properties, 3> asked{CL_QUEUE_PROPERTIES, flags, 0};
        cl_command_queue queue = create(rig.context, rig.devices[0], asked.data(), nullptr);
        CHECK(info<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) == flags);
        CHECK(raw(rig.measure([&] { rig.launch(kernel, 0, queue); }), "OpenCLTimer/k_5") == Integers{5});
        clReleaseCommandQueue(queue);
    }
}

TEST_CASE("an empty range may take no time, and leaves the totals whole", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_0");
    const MeasurementsMap map = rig.measure([&] {
        rig.launch(kernel, 7);
        rig.launch(kernel, 0, nullptr, 0);
        clEnqueueNDRangeKernel(rig.queue, kernel, 1, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    });
    CHECK(raw(map, "OpenCLTimer/k_0 GWS[0]") == Integers{0, 0});
    CHECK(raw(map, "OpenCLTimer/[kernels]") == Integers{7});
    CHECK(!map.at("OpenCLTimer/[kernels]").details().partial);
}

TEST_CASE("error codes pass through", "[driver]") {
    Rig rig;
    rig.measure([&] {
        cl_int code = CL_SUCCESS;
        const std::array<cl_queue_properties, 3> unknown{12345, 1, 0};
        CHECK(clCreateCommandQueueWithProperties(rig.context, rig.devices[0], unknown.data(), &code) == nullptr);
        CHECK(code == CL_INVALID_VALUE);
        CHECK(clCreateCommandQueue(rig.context, rig.devices[2], CL_QUEUE_PROFILING_ENABLE, &code) == nullptr);
        CHECK(code == CL_INVALID_QUEUE_PROPERTIES);
        CHECK(clEnqueueMapBuffer(rig.queue, rig.buffer(4), CL_TRUE, 0, 0, 5, 0, nullptr, nullptr, &code) == nullptr);
        CHECK(code == CL_INVALID_VALUE);
        CHECK(clEnqueueTask(nullptr, rig.kernel("k"), 0, nullptr, nullptr) == CL_INVALID_COMMAND_QUEUE);
        CHECK(clFinish(nullptr) == CL_INVALID_COMMAND_QUEUE);
    });
}

TEST_CASE("a handle that is freed and reused keeps no stale name or device", "[driver]") {
    Rig rig;
    cl_program program = rig.program();
    std::vector<std::pair<cl_kernel, cl_command_queue>> handles;
    const MeasurementsMap map = rig.measure([&] {
        for (const char* const name : {"first_1", "second_2"}) {
            cl_kernel kernel = clCreateKernel(program, name, nullptr);
            cl_command_queue queue = clCreateCommandQueue(rig.context, rig.devices.at(handles.size()), 0, nullptr);
            handles.emplace_back(kernel, queue);
            for (int i = 0; i < 5000; ++i) {
                rig.launch(kernel, 0, queue);
            }
            clFinish(queue);
            clReleaseKernel(kernel);
            clReleaseCommandQueue(queue);
            CHECK(rig.count(test_driver::live_queues) == 1); // It is gone at once, as it would be without us.
        }
    });
    REQUIRE(handles[0] == handles[1]);
    CHECK(raw(map, "OpenCLTimer/first_1 {Test Device (1)}") == Integers{5000});
    CHECK(raw(map, "OpenCLTimer/second_2 {Test Device (2)}") == Integers{10'000});
}

TEST_CASE("a program may switch a queue's profiling itself, and is timed either way", "[driver]") {
    constexpr cl_command_queue_properties flag = CL_QUEUE_PROFILING_ENABLE;
    const cl_command_queue_properties at_first = GENERATE(0U, unsigned{flag});
    Rig rig;
    cl_command_queue queue = rig.new_queue(at_first);
    cl_kernel kernel = rig.kernel("k_5");
    cl_command_queue_properties shown = at_first;
    const auto switch_and_launch = [&](cl_bool enable) {
        cl_command_queue_properties before = 99;
        CHECK(clSetCommandQueueProperty(queue, flag, enable, &before) == CL_SUCCESS);
        CHECK(before == std::exchange(shown, enable != CL_FALSE ? flag : 0));
        CHECK(info<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) == shown);
        cl_event event = nullptr;
        rig.launch(kernel, 0, queue, 1, &event);
        CHECK(info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END).has_value() == (shown != 0));
        clReleaseEvent(event);
    };
    const auto body = [&] { switch_and_launch(CL_FALSE), switch_and_launch(CL_TRUE), switch_and_launch(CL_FALSE); };
    CHECK(raw(rig.measure(body), "OpenCLTimer/k_5") == Integers{15});
    body(); // Nothing is measured here.
    CHECK(raw(rig.measure([&] { rig.launch(kernel, 0, queue); }), "OpenCLTimer/k_5") == Integers{5});
    CHECK(clSetCommandQueueProperty(queue, 1U << 20U, CL_TRUE, nullptr) == CL_INVALID_VALUE);
}

TEST_CASE("the program's events get no stamps for us while nothing is timed", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_5");
    const auto stamped_by_a_launch = [&] {
        const std::int64_t before = rig.count(test_driver::stamped_events);
        cl_event event = nullptr;
        rig.launch(kernel, 0, nullptr, 1, &event);
        clReleaseEvent(event);
        return rig.count(test_driver::stamped_events) - before;
    };
    CHECK(stamped_by_a_launch() == 0);
    rig.measure([&] { CHECK(stamped_by_a_launch() == 1); });
    CHECK(stamped_by_a_launch() == 0);
}
