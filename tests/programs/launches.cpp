// Bodies of short launches on the test driver, for the tests of what timing costs.
#include "plain_opencl.h"

#include "../driver/counters.hpp"

#include <clgauge/clgauge.hpp>

namespace {

using clgauge::Test;

const Device& device() {
    static const Device shared = open_device();
    return shared;
}

void launch(const std::string& name, int count, bool with_events = false, cl_command_queue queue = device().queue) {
    cl_kernel kernel = named_kernel(device(), name.c_str());
    for (; count > 0; --count) {
        cl_event event = nullptr;
        check(clEnqueueTask(queue, kernel, 0, nullptr, with_events ? &event : nullptr));
        if (with_events) {
            clReleaseEvent(event);
        }
    }
    clReleaseKernel(kernel);
}

/// Counts the events that the driver has stamped, each of which has cost TEST_EVENT_NS.
template <clgauge::Placement Where>
class StampedEvents : public clgauge::Instrument {
public:
    std::string id() const override { return Where == clgauge::Placement::own_pass ? "Stamped apart" : "Stamped"; }
    clgauge::Placement placement() const override { return Where; }
    void start() override { count_ = -so_far(); }
    void stop() override { count_ += so_far(); }
    clgauge::MeasurementsMap measurements() const override { return {{"events", {count_, "count"}}}; }

private:
    static std::int64_t so_far() {
        cl_platform_id platform = nullptr;
        std::int64_t count = 0;
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetPlatformInfo(platform, test_driver::stamped_events, sizeof count, &count, nullptr));
        return count;
    }

    std::int64_t count_ = 0;
};

void ten(Test& test) {
    test.measure([own = test.get<bool>("events")] { launch("k_1000", 10, own); });
}

void reads_its_events(Test& test) {
    cl_command_queue queue = clCreateCommandQueue(device().context, device().id, CL_QUEUE_PROFILING_ENABLE, nullptr);
    cl_kernel kernel = named_kernel(device(), "k_1000");
    test.measure([&] {
        cl_event event = nullptr;
        cl_ulong end = 0;
        check(clEnqueueTask(queue, kernel, 0, nullptr, &event));
        test.expect(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) == CL_SUCCESS,
                    "no stamp");
        clReleaseEvent(event);
    });
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
}

} // namespace

CLGAUGE_INSTRUMENT("stamped", StampedEvents<clgauge::Placement::outer>);
CLGAUGE_INSTRUMENT("stamped_apart", StampedEvents<clgauge::Placement::own_pass>);

CLGAUGE_CASE("ten", ten).over("events", {false, true});
CLGAUGE_CASE("rivals", [](Test& test) {
    test.compare({{"few", [] { launch("k_1000", 2); }}, {"many", [] { launch("k_1000", 10, true); }}});
}).tune("x", {1, 2});
CLGAUGE_CASE("own_queue", [](Test& test) {
    test.measure([] {
        cl_command_queue queue = clCreateCommandQueue(device().context, device().id, 0, nullptr);
        launch("k_1000", 10, false, queue);
        clReleaseCommandQueue(queue);
    });
});
CLGAUGE_CASE("once", [](Test& test) { test.measure_once([] { launch("k_1000", 200); }); });
CLGAUGE_CASE("reads_its_events", reads_its_events);
CLGAUGE_CASE("alternates", [](Test& test) {
    test.measure([calls = 0]() mutable { launch(++calls % 2 == 0 ? "even_5100000" : "odd_5100000", 1); });
});
CLGAUGE_CASE("stamps", [](Test& test) { test.measure([] { launch("real_50000", 1); }); });
