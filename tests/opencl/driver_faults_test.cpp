// Tests the faults that users of real drivers have met. Forks and exit handlers are in end_to_end/test_run.py.
#include "opencl/info.hpp"
#include "opencl/live.hpp"
#include "support/rig.hpp"

#include <atomic>
#include <cmath>
#include <thread>

using namespace clgauge;

TEST_CASE("a bad stamp or an aborted command is unmeasured, and totals that lack it say so", "[driver]") {
    const auto [name, reason] =
        GENERATE(table<const char*, const char*>({{"backwards_50", "an end before the start"},
                                                  {"wrap_50", "an end before the start"},
                                                  {"zero_50", "a stamp of 0"},
                                                  {"silent_50", "a stamp of 0"},
                                                  {"equal_50", "equal to the start"},
                                                  {"unavailable_50", "no profiling stamps"},
                                                  {"abort_50", "aborted"},
                                                  {"overlong_3600000000000", "more time than passed"},
                                                  {"overlong_9000000000000000000", "more time than passed"}}));
    Rig rig;
    cl_kernel good = rig.kernel("good_100");
    cl_kernel bad = rig.kernel(name);
    cl_command_queue other = rig.new_queue();
    const unsigned launches = name[0] == 'o' ? 1 : 3001; // Two of the longest would overflow the clock.
    const MeasurementsMap map = rig.measure([&] {
        rig.launch(good);
        for (unsigned i = 0; i < launches; ++i) {
            rig.launch(bad, 0, other);
        }
    });
    const std::string key = std::string{"OpenCLTimer/"} + name;
    CHECK(map.find(key) == nullptr);
    CHECK(contains(map.unmeasured().at(key).reason, reason));
    CHECK(map.unmeasured().at(key).count == launches);
    CHECK(raw(map, "OpenCLTimer/[kernels]") == Integers{100});
    CHECK(map.at("OpenCLTimer/[kernels]").details().partial);
    CHECK(map.at("OpenCLTimer/[busy]").details().partial);
    CHECK(!map.at("OpenCLTimer/good_100").details().partial);
    CHECK(rig.count(test_driver::live_events) == 0);
}

TEST_CASE("a launch that the driver rejects leaves no event and no sample", "[driver]") {
    Rig rig;
    detail::take_rejections();
    cl_kernel kernel = rig.kernel("reject_5");
    cl_event event = nullptr;
    const MeasurementsMap map = rig.measure([&] {
        CHECK(rig.launch(kernel, 0, nullptr, 1, &event) == CL_INVALID_WORK_GROUP_SIZE);
        CHECK(rig.launch(nullptr) == CL_INVALID_KERNEL);
        CHECK(clEnqueueNDRangeKernel(rig.queue, kernel, 9, nullptr, nullptr, nullptr, 0, nullptr, nullptr) ==
              CL_INVALID_WORK_DIMENSION);
    });
    CHECK(event == nullptr);
    CHECK(map.find("OpenCLTimer/reject_5") == nullptr);
    CHECK(map.at("OpenCLTimer/[kernels]").details().calls == 0U);
    CHECK(detail::take_rejections().value().message == "the driver rejected clEnqueueNDRangeKernel of 'reject_5' with "
                                                       "CL_INVALID_WORK_GROUP_SIZE (-54), and 2 more after it");
}

TEST_CASE("a SUBMIT after the START spoils that stamp alone", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLClock>(Settings{}, Reading::timestamps));
    cl_kernel kernel = rig.kernel("late_submit_40");
    const MeasurementsMap map = rig.measure([&] { rig.launch(kernel); });
    CHECK(raw(map, "OpenCLTimer/late_submit_40") == Integers{40});
    CHECK(map.find("OpenCLTimestamps/[queued]late_submit_40 GWS[1] #0") != nullptr);
    CHECK(contains(error_of([&] { map.at("OpenCLTimestamps/[flushed]late_submit_40 GWS[1] #0"); }), "out of order"));
}

TEST_CASE("a timer at a wrong rate gives no time, not even for the launches before that showed", "[driver]") {
    const std::string name = GENERATE("slow_clock_5000000", "fast_clock_1000");
    Rig rig;
    rig.profiler.add(std::make_unique<RegionTimer>());
    rig.profiler.add(std::make_unique<FrameTimer>());
    cl_kernel kernel = rig.kernel(name.c_str());
    const MeasurementsMap map = rig.measure(
        [&] {
            const Region region{"stage", 1};
            rig.launch(kernel);
            std::this_thread::sleep_for(std::chrono::milliseconds{5});
        },
        8);
    for (const std::string& key :
         std::vector<std::string>{"OpenCLTimer/[kernels]", "OpenCLTimer/[busy]", "OpenCLTimer/stage/" + name,
                                  "OpenCLTimer/stage/" + name + " GWS[1]", "OpenCLTimer/stage/" + name + " GWS[1] #0",
                                  "Region/stage [device]", "Frame/latency"}) {
        CHECK(contains(error_of([&] { map.at(key); }), "the host's rate"));
    }
    CHECK(map.at("Region/stage").count() == 8);
}

TEST_CASE("the host's time before a launch, or after the wait for it, does not excuse its stamps", "[driver]") {
    constexpr std::chrono::milliseconds pause{400};
    Rig rig;
    cl_kernel good = rig.kernel("k_5");
    cl_kernel bad = rig.kernel("overlong_300000000");
    const MeasurementsMap map = rig.measure([&] {
        for (int i = 0; i < 400; ++i) {
            rig.launch(good);
        }
        clFinish(rig.queue);
        std::this_thread::sleep_for(pause);
        rig.launch(bad);
        clFinish(rig.queue);
        std::this_thread::sleep_for(pause);
    });
    CHECK(map.find("OpenCLTimer/overlong_300000000") == nullptr);
    CHECK(raw(map, "OpenCLTimer/k_5") == Integers{2000});
}

TEST_CASE("times that each would fit, but not all in a row, are unmeasured", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("overlong_50000000");
    const MeasurementsMap map = rig.measure([&] {
        for (int i = 0; i < 2000; ++i) {
            rig.launch(kernel);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{60});
    });
    CHECK(map.find("OpenCLTimer/[kernels]") == nullptr);
    CHECK(map.unmeasured().at("OpenCLTimer/overlong_50000000").count == 2000);
}

TEST_CASE("commands that share a batch's stamps count once, in the totals that hold them all", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("batched_200000");
    cl_kernel other = rig.kernel("batched_1000");
    const auto launch_twenty = [&] {
        for (std::size_t i = 0; i < 20; ++i) {
            rig.launch(kernel, 0, nullptr, 1 + i % 2);
        }
        clFinish(rig.queue);
    };
    SECTION("of one kernel") {
        const MeasurementsMap map = rig.measure([&] { launch_twenty(), launch_twenty(); });
        for (const std::string key : {"batched_200000", "[kernels]", "[busy]"}) {
            CHECK(raw(map, "OpenCLTimer/" + key) == Integers{8'000'000});
            CHECK(!map.at("OpenCLTimer/" + key).details().partial);
        }
        CHECK(map.at("OpenCLTimer/batched_200000").details().calls == 40U);
        CHECK(!map.at("OpenCLTimer/batched_200000").details().commands.value().later);
        CHECK(contains(error_of([&] { map.at("OpenCLTimer/batched_200000 GWS[1]"); }), "only their sum"));
    }
    SECTION("of two") {
        const MeasurementsMap map = rig.measure([&] { rig.launch(other), launch_twenty(); });
        CHECK(raw(map, "OpenCLTimer/[kernels]") == Integers{4'001'000});
        CHECK(!map.at("OpenCLTimer/[kernels]").details().partial);
        CHECK(map.find("OpenCLTimer/batched_200000") == nullptr);
        CHECK(map.find("OpenCLTimer/batched_1000") == nullptr);
    }
}

// The end-to-end tests run this one again under the name of each driver that it knows.
TEST_CASE("polling asks a running command only what is harmless on its driver", "[driver][polling]") {
    Rig rig;
    const std::string platform = detail::text_info(clGetPlatformInfo, rig.platform, CL_PLATFORM_NAME);
    cl_kernel kernel = rig.kernel("lazy_1");
    cl_command_queue queue = rig.new_queue(GENERATE(0U, unsigned{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}));
    const std::int64_t statuses = rig.count(test_driver::early_status_queries);
    const std::int64_t stamps = rig.count(test_driver::early_stamp_queries);
    const MeasurementsMap map = rig.measure([&] {
        for (int round = 0; round < 3; ++round) {
            for (int i = 0; i < 5000; ++i) {
                rig.launch(kernel, 0, queue);
            }
            CHECK(rig.count(test_driver::live_events) < 7100); // Those of the round before have been read.
            clFinish(queue);
        }
    });
    CHECK(raw(map, "OpenCLTimer/lazy_1") == Integers{15'000});
    CHECK((rig.count(test_driver::early_status_queries) != statuses) == (platform == "Test Platform"));
    CHECK((rig.count(test_driver::early_stamp_queries) != stamps) ==
          (platform != "Test Platform" && platform != "rusticl"));
}

TEST_CASE("the clocks are paired without the optional timer call or a marker", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLClock>(Settings{}, Reading::timestamps));
    cl_kernel kernel = rig.kernel("real_1000"); // The host's clock stamps it, so the true offset is 0.
    const std::int64_t markers = rig.count(test_driver::markers);
    const MeasurementsMap map = rig.measure([&] { rig.launch(kernel); }, 20);
    const Measurement& host = map.at("OpenCLTimestamps/Now Wall clock");
    CHECK(std::fabs(host.min() - map.at("OpenCLTimestamps/Now OpenCL").min()) <= host.details().margin.value());
    CHECK(rig.count(test_driver::markers) == markers);
}

// The driver has no clSetEventCallback, so a call to it would crash.
TEST_CASE("events are released as launches go on, with no callback and no wait", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_5");
    rig.measure([&] {
        const std::int64_t waits = rig.count(test_driver::waits);
        std::int64_t most = 0;
        for (int i = 0; i < 20'000; ++i) {
            rig.launch(kernel);
            most = i % 97 == 0 ? std::max(most, rig.count(test_driver::live_events)) : most;
        }
        CHECK(most <= 2048);
        CHECK(rig.count(test_driver::waits) == waits);
    });
}

TEST_CASE("what is held for a queue that never finishes is bounded, and the rest is counted", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("lazy_1");
    const MeasurementsMap map = rig.measure([&] {
        for (int i = 0; i < 140'000; ++i) {
            rig.launch(kernel);
        }
        CHECK(rig.count(test_driver::live_events) == 131'072);
    });
    CHECK(raw(map, "OpenCLTimer/lazy_1") == Integers{131'072});
    CHECK(map.unmeasured().at("OpenCLTimer/lazy_1").count == 140'000 - 131'072);
}

TEST_CASE("an open user event blocks nothing of ours, and later commands are still read", "[driver]") {
    Rig rig;
    cl_command_queue queue = rig.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel blocked = rig.kernel("blocked_9");
    cl_kernel running = rig.kernel("running_1");
    cl_event gate = clCreateUserEvent(rig.context, nullptr);
    Profiler profiler{no_wait};
    profiler.add(std::make_unique<OpenCLClock>());
    profiler.measure([&] {
        clEnqueueTask(queue, blocked, 1, &gate, nullptr);
        for (int i = 0; i < 10'000; ++i) {
            rig.launch(running, 0, queue);
        }
        CHECK(rig.count(test_driver::live_events) <= 2050);
    });
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    CHECK(raw(profiler.measurements(), "OpenCLTimer/running_1") == Integers{10'000});
    CHECK(contains(profiler.measurements().unmeasured().at("OpenCLTimer/blocked_9").reason, "finish"));
}

TEST_CASE("threads that share and replace queues lose no launch and leak nothing", "[driver]") {
    Rig rig;
    cl_program program = rig.program();
    const MeasurementsMap map = rig.measure([&] {
        std::array<std::thread, 8> threads;
        for (std::thread& thread : threads) {
            thread = std::thread{[&] {
                for (int round = 0; round < 20; ++round) {
                    cl_command_queue own = clCreateCommandQueue(rig.context, rig.devices[0], 0, nullptr);
                    cl_kernel kernel = clCreateKernel(program, "k_3", nullptr);
                    for (int i = 0; i < 250; ++i) {
                        cl_event event = nullptr;
                        rig.launch(kernel, 0, i % 2 == 0 ? own : rig.queue, 1, &event);
                        clReleaseEvent(event);
                    }
                    clReleaseKernel(kernel);
                    clReleaseCommandQueue(own);
                }
            }};
        }
        std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
    });
    CHECK(raw(map, "OpenCLTimer/k_3") == Integers{120'000});
    CHECK(rig.count(test_driver::live_events) == 0);
    CHECK(rig.count(test_driver::live_queues) == 1);
}

TEST_CASE("measuring may start and stop while other threads launch", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_3");
    std::atomic<bool> done{false};
    std::thread launcher{[&] {
        while (!done) {
            rig.launch(kernel);
        }
    }};
    const MeasurementsMap map = rig.measure([&] { rig.launch(kernel); }, 200);
    done = true;
    launcher.join();
    CHECK(map.at("OpenCLTimer/k_3 GWS[1]").max() == 3);
    CHECK(map.at("OpenCLTimer/k_3").min() >= 3);
    CHECK(rig.count(test_driver::live_events) == 0);
}

TEST_CASE("a device that refuses profiling still gives its queue, and the results say why it has no times",
          "[driver]") {
    Rig rig;
    cl_command_queue queue = rig.new_queue(0, 2);
    cl_kernel kernel = rig.kernel("k_5");
    const MeasurementsMap map = rig.measure([&] { CHECK(rig.launch(kernel, 0, queue) == CL_SUCCESS); });
    CHECK(contains(error_of([&] { map.at("OpenCLTimer/k_5"); }), "refused a profiling queue"));
    CHECK(map.find("OpenCLTimer/[kernels]") == nullptr);
}

TEST_CASE("no flag is added while no instrument needs it, and such a queue is later called too old", "[driver]") {
    Rig rig;
    detail::stop_adding_profiling();
    const std::int64_t before = rig.count(test_driver::profiling_queues);
    cl_command_queue old = rig.new_queue();
    CHECK(rig.count(test_driver::profiling_queues) == before);
    cl_kernel kernel = rig.kernel("k_5");
    const MeasurementsMap map = rig.measure([&] { rig.launch(kernel, 0, old); });
    CHECK(contains(error_of([&] { map.at("OpenCLTimer/k_5"); }), "made before clgauge could"));
}
