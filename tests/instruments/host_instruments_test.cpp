#include "support/rig.hpp"

#include <thread>

using namespace clgauge;
using namespace std::chrono_literals;

TEST_CASE("wall time takes in work that the body left running, with no OpenCL instrument on", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("real_20000000");
    Profiler profiler{opencl::wait_for_queues};
    profiler.add(std::make_unique<WallClock<>>());
    profiler.measure([&] { rig.launch(kernel); });
    profiler.measure([&] { std::thread{[&] { rig.launch(kernel); }}.join(); });
    profiler.measure([&] {
        cl_command_queue own = clCreateCommandQueue(rig.context, rig.devices[0], 0, nullptr);
        rig.launch(kernel, 0, own);
        clReleaseCommandQueue(own);
    });
    CHECK(profiler.measurements().at("Wall clock/Wall clock time").min() >= 20'000'000);
    CHECK(rig.count(test_driver::live_queues) == 1);
    CHECK(rig.count(test_driver::live_events) == 0);
}

TEST_CASE("host time is split by what it went on", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLCalls>());
    rig.profiler.add(std::make_unique<WallClock<>>());
    cl_kernel kernel = rig.kernel("real_30000000");
    cl_mem buffer = rig.buffer(8);
    int turn = 0;
    const MeasurementsMap map = rig.measure(
        [&] {
            void* const mapped =
                clEnqueueMapBuffer(rig.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0, nullptr, nullptr, nullptr);
            std::this_thread::sleep_for(20ms);
            clEnqueueUnmapMemObject(rig.queue, buffer, mapped, 0, nullptr, nullptr);
            std::this_thread::sleep_for(10ms);
            rig.launch(kernel);
            clFinish(rig.queue);
            if (++turn == 2) {
                rig.program();
            }
        },
        3);
    CHECK(map.at("OpenCLCalls/[mapped]").min() >= 20'000'000);
    CHECK(map.at("OpenCLCalls/[rest]").min() >= 10'000'000);
    CHECK(map.at("OpenCLCalls/[waiting]").sum() >= map.at("OpenCLCalls/clFinish").sum());
    CHECK(map.at("OpenCLCalls/clFinish").max() >= 15'000'000);
    CHECK(map.at("OpenCLCalls/clEnqueueNDRangeKernel").details().calls == 3U);
    const Integers builds = raw(map, "OpenCLCalls/clBuildProgram");
    CHECK((builds.size() == 3 && builds[0] == 0 && builds[1] > 0 && builds[2] == 0));
    long double sum = 0;
    for (const std::string phase : {"building", "other calls", "waiting", "mapped", "rest", "overhead"}) {
        sum += map.at("OpenCLCalls/[" + phase + "]").sum();
    }
    CHECK(static_cast<double>(sum) == Approx(map.at("Wall clock/Wall clock time").sum().as<double>()).epsilon(0.25));
}

TEST_CASE("memory is followed through retain and release, and a failed allocation is none", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLMemoryUsage>());
    cl_mem earlier = clCreateBuffer(rig.context, 0, 5000, nullptr, nullptr);
    const MeasurementsMap map = rig.measure([&] {
        clReleaseMemObject(earlier);
        cl_mem shared = clCreateBuffer(rig.context, 0, 100, nullptr, nullptr);
        clRetainMemObject(shared);
        clReleaseMemObject(shared);
        clReleaseMemObject(clCreateBuffer(rig.context, 0, 20, nullptr, nullptr));
        clReleaseMemObject(shared);
        CHECK(clCreateBuffer(rig.context, 0, std::size_t{1} << 40U, nullptr, nullptr) == nullptr);
        rig.buffer(3);
    });
    CHECK(raw(map, "OpenCLMemoryUsage/allocations") == Integers{3});
    CHECK(raw(map, "OpenCLMemoryUsage/allocated") == Integers{123});
    CHECK(raw(map, "OpenCLMemoryUsage/peak") == Integers{120});
    CHECK(raw(map, "OpenCLMemoryUsage/leaked") == Integers{3});
    CHECK(map.at("OpenCLMemoryUsage/allocated").details().subject == Subject::allocated_memory);
    CHECK(map.at("OpenCLMemoryUsage/peak").details().subject == Subject::peak_memory);
}

TEST_CASE("one Profiler inside another leaves the outer one whole", "[driver]") {
    Rig outer;
    Rig inner;
    cl_kernel kernel = outer.kernel("k_100");
    MeasurementsMap inside;
    const MeasurementsMap outside = outer.measure([&] {
        outer.launch(kernel, 1);
        inside = inner.measure([&] { outer.launch(kernel, 2); }, 2);
        outer.launch(kernel, 3);
    });
    CHECK(raw(inside, "OpenCLTimer/k_100") == Integers{102, 102});
    CHECK(raw(outside, "OpenCLTimer/k_100 GWS[1]") == Integers{101, 102, 102, 103});
    CHECK(raw(outside, "OpenCLTimer/k_100 GWS[1] #3") == Integers{103});
}

TEST_CASE("an iteration whose body throws gives no sample in any instrument", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLCalls>());
    cl_kernel kernel = rig.kernel("k_100");
    rig.profiler.measure([&] { rig.launch(kernel); });
    error_of([&] { rig.profiler.measure([] { throw Error{"dropped frame"}; }); });
    CHECK(raw(rig.profiler.measurements(), "OpenCLTimer/k_100") == Integers{100});
    CHECK(rig.profiler.measurements().at("OpenCLCalls/[rest]").count() == 1);
}

TEST_CASE("freeing an older buffer takes nothing off an inner Profiler's memory", "[driver]") {
    Rig outer;
    Rig inner;
    outer.profiler.add(std::make_unique<OpenCLMemoryUsage>());
    inner.profiler.add(std::make_unique<OpenCLMemoryUsage>());
    MeasurementsMap inside;
    const MeasurementsMap outside = outer.measure([&] {
        cl_mem older = clCreateBuffer(outer.context, 0, 1000, nullptr, nullptr);
        inside = inner.measure([&] { clReleaseMemObject(older), inner.buffer(300); });
    });
    CHECK(raw(inside, "OpenCLMemoryUsage/peak") == Integers{300});
    CHECK(raw(outside, "OpenCLMemoryUsage/peak") == Integers{1000});
    CHECK(raw(outside, "OpenCLMemoryUsage/leaked") == Integers{300});
}
