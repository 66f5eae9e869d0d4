#include "support/rig.hpp"

#include <cmath>
#include <thread>

using namespace clgauge;

TEST_CASE("each key holds what the driver's stamps say", "[driver]") {
    Rig rig;
    cl_kernel blur = rig.kernel("blur_1000");
    cl_kernel task = rig.kernel("task_30");
    cl_mem buffer = rig.buffer(500);
    const std::array<std::size_t, 2> global{640, 480};
    const std::array<std::size_t, 2> local{16, 8};
    std::size_t turn = 0;
    const MeasurementsMap map = rig.measure(
        [&] {
            clEnqueueWriteBuffer(rig.queue, buffer, CL_FALSE, 0, 500, &turn, 0, nullptr, nullptr);
            clEnqueueNDRangeKernel(rig.queue, blur, 2, nullptr, global.data(), local.data(), 0, nullptr, nullptr);
            rig.launch(blur, ++turn, nullptr, 7);
            rig.launch(blur, 100, nullptr, 7);
            if (turn == 2) {
                clEnqueueTask(rig.queue, task, 0, nullptr, nullptr);
            }
        },
        3);
    CHECK(raw(map, "OpenCLTimer/blur_1000") == Integers{3101, 3102, 3103});
    CHECK(raw(map, "OpenCLTimer/blur_1000 GWS[640,480] LWS[16,8]") == Integers{1000, 1000, 1000});
    CHECK(raw(map, "OpenCLTimer/blur_1000 GWS[7]") == Integers{1001, 1100, 1002, 1100, 1003, 1100});
    CHECK(raw(map, "OpenCLTimer/blur_1000 GWS[7] #1") == Integers{1001, 1002, 1003});
    CHECK(raw(map, "OpenCLTimer/task_30") == Integers{0, 30, 0});
    CHECK(raw(map, "OpenCLTimer/task_30 GWS[1] LWS[1] #3") == Integers{30});
    CHECK(raw(map, "OpenCLTimer/[kernels]") == Integers{3101, 3132, 3103});
    CHECK(raw(map, "OpenCLTimer/[write]") == Integers{500, 500, 500});
    CHECK(raw(map, "OpenCLTimer/[busy]") == Integers{3601, 3632, 3603});
    CHECK(map.at("OpenCLTimer/[write]").details().bytes == 1500U);
    CHECK(map.at("OpenCLTimer/blur_1000").details().calls == 9U);
    CHECK(map.unmeasured().empty());
    CHECK(rig.count(test_driver::live_events) == 0);
}

TEST_CASE("stamps keep all 64 bits, and the stated resolution scales nothing", "[driver]") {
    Rig rig;
    rig.profiler.add(std::make_unique<OpenCLClock>(Settings{}, Reading::timestamps));
    cl_kernel kernel = rig.kernel("k_77");
    const MeasurementsMap map = rig.measure([&] { rig.launch(kernel); });
    constexpr std::uint64_t start = test_driver::first_stamp;
    CHECK(raw(map, "OpenCLTimestamps/[queued]k_77 GWS[1] #0") == Integers{start - 2});
    CHECK(raw(map, "OpenCLTimestamps/[flushed]k_77 GWS[1] #0") == Integers{start - 1});
    CHECK(raw(map, "OpenCLTimestamps/[start]k_77 GWS[1] #0") == Integers{start});
    CHECK(raw(map, "OpenCLTimestamps/[end]k_77 GWS[1] #0") == Integers{start + 77});
    CHECK(raw(map, "OpenCLTimer/k_77") == Integers{77});
}

TEST_CASE("regions prefix the kernels of their own thread", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_10");
    const MeasurementsMap map = rig.measure([&] {
        const Region outer{"net"};
        {
            const Region inner{"conv1"};
            rig.launch(kernel, 1);
            std::thread{[&] { rig.launch(kernel, 2); }}.join();
        }
        rig.launch(kernel, 3);
    });
    CHECK(raw(map, "OpenCLTimer/net/conv1/k_10") == Integers{11});
    CHECK(raw(map, "OpenCLTimer/k_10") == Integers{12});
    CHECK(raw(map, "OpenCLTimer/net/k_10") == Integers{13});
}

TEST_CASE("long runs keep exact totals, whatever changes between launches", "[driver]") {
    Rig rig;
    const std::array kernels{rig.kernel("null_1000"), rig.kernel("null_2000")};
    const MeasurementsMap map = rig.measure([&] {
        for (std::size_t i = 0; i < 30'000; ++i) {
            const auto region = i >= 20'000 ? std::make_unique<Region>("late") : nullptr;
            cl_event event = nullptr;
            rig.launch(kernels[i % 2], i % 100, nullptr, 1 + i / 5000 % 2, i % 7 == 0 ? &event : nullptr);
            clReleaseEvent(event);
        }
    });
    CHECK(raw(map, "OpenCLTimer/null_1000") == Integers{10'490'000});
    CHECK(raw(map, "OpenCLTimer/late/null_2000") == Integers{10'250'000});
    CHECK(raw(map, "OpenCLTimer/[busy]") == Integers{46'485'000});
    const Measurement& shape = map.at("OpenCLTimer/null_1000 GWS[2]");
    CHECK(shape.count() == 5000);
    CHECK(shape.max() == 1098);
    CHECK(shape.median().as<double>() == Approx(1049).epsilon(0.01));
    CHECK(shape.stddev() == Approx(28.865).epsilon(0.001));
    CHECK(map.find("OpenCLTimer/null_2000 GWS[1] #255") != nullptr);
    CHECK(map.find("OpenCLTimer/null_1000 GWS[1] #256") == nullptr);
    CHECK(!has_note(map, "first 256 launches"));
}

TEST_CASE("shapes past the limit merge, and the total is whole", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_10");
    const MeasurementsMap map = rig.measure([&] {
        for (std::size_t size = 1; size <= 1000; ++size) {
            rig.launch(kernel, 0, nullptr, size);
        }
    });
    CHECK(raw(map, "OpenCLTimer/k_10") == Integers{10'000});
    CHECK(map.at("OpenCLTimer/k_10 GWS[other]").count() == 744);
    CHECK(has_note(map, "merged"));
}

TEST_CASE("busy time counts overlap once", "[driver]") {
    Rig rig;
    cl_kernel kernel = rig.kernel("k_1000");
    SECTION("on two queues") {
        cl_command_queue second = rig.new_queue();
        const MeasurementsMap map = rig.measure([&] {
            rig.launch(kernel);
            rig.launch(kernel, 500, second);
        });
        CHECK(raw(map, "OpenCLTimer/[kernels]") == Integers{2500});
        CHECK(raw(map, "OpenCLTimer/[busy]") == Integers{1500});
    }
    SECTION("out of order") {
        cl_command_queue queue = rig.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        const MeasurementsMap map = rig.measure([&] {
            for (int i = 0; i < 50'000; ++i) {
                rig.launch(kernel, 0, queue);
            }
        });
        CHECK(raw(map, "OpenCLTimer/[busy]") == Integers{49'999 * test_driver::gap + 1000});
        CHECK(!map.at("OpenCLTimer/[busy]").details().estimated);
    }
    SECTION("and keeps devices apart, twins too") {
        cl_command_queue twin = rig.new_queue(0, 1);
        const MeasurementsMap map = rig.measure([&] {
            rig.launch(kernel, 5, twin);
            rig.launch(kernel);
        });
        CHECK(raw(map, "OpenCLTimer/k_1000") == Integers{2005});
        CHECK(raw(map, "OpenCLTimer/k_1000 {Test Device (2)}") == Integers{1005});
        CHECK(raw(map, "OpenCLTimer/[busy] {Test Device (1)}") == Integers{1000});
    }
}

TEST_CASE("kernels of one name get a row for each program", "[driver]") {
    Rig rig;
    SECTION("labelled by the options that differ, also when the second comes late") {
        cl_kernel add = rig.kernel("KF_1", "same", "-D BINARY -D OP_ADD -D T=float -I /a");
        cl_kernel divide = rig.kernel("KF_1", "same", "-D BINARY -DOP_DIV -D T=float -I /b");
        int turn = 0;
        const MeasurementsMap map = rig.measure([&] { rig.launch(turn++ == 0 ? add : divide, 10); }, 2);
        CHECK(raw(map, "OpenCLTimer/KF_1") == Integers{11, 11});
        CHECK(raw(map, "OpenCLTimer/KF_1 {OP_ADD}") == Integers{11, 0});
        CHECK(raw(map, "OpenCLTimer/KF_1 {OP_DIV} GWS[1]") == Integers{11});
    }
    SECTION("numbered if only the source differs, and a program's own binary is the same program") {
        cl_program single = rig.program("float");
        std::string binary(std::string{"binary of float"}.size(), ' ');
        char* place = binary.data();
        clGetProgramInfo(single, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr);
        const std::size_t size = binary.size();
        const auto* bytes = reinterpret_cast<const unsigned char*>(place);
        cl_program cached =
            rig.keep(clCreateProgramWithBinary(rig.context, 1, rig.devices.data(), &size, &bytes, nullptr, nullptr),
                     clReleaseProgram);
        const MeasurementsMap map = rig.measure([&] {
            rig.launch(rig.keep(clCreateKernel(single, "axpy_100", nullptr), clReleaseKernel));
            rig.launch(rig.kernel("axpy_100", "double"), 50);
            rig.launch(rig.keep(clCreateKernel(cached, "axpy_100", nullptr), clReleaseKernel));
        });
        CHECK(raw(map, "OpenCLTimer/axpy_100 {program 1}") == Integers{200});
        CHECK(raw(map, "OpenCLTimer/axpy_100 {program 2}") == Integers{150});
    }
}

TEST_CASE("sampling keeps counts exact, misses no shape, and does not fall in step with a pattern", "[driver]") {
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Settings settings;
        settings.sample = 64;
        settings.seed = seed;
        Rig rig{settings};
        cl_kernel kernel = rig.kernel("null_1000");
        const MeasurementsMap map = rig.measure([&] {
            for (std::size_t i = 0; i < 128'000; ++i) {
                rig.launch(kernel, i % 64 == 0 ? 6400 : 0); // every 64th is far longer
            }
            rig.launch(kernel, 0, nullptr, 99);
        });
        const Measurement& total = map.at("OpenCLTimer/null_1000");
        CHECK(total.details().calls == 128'001U);
        CHECK(total.details().estimated);
        CHECK(raw(map, "OpenCLTimer/null_1000 GWS[99]") == Integers{1000});
        CHECK(static_cast<double>(map.at("OpenCLTimer/null_1000 GWS[1]").count()) == Approx(2000).epsilon(0.2));
        CHECK(total.sum().as<double>() == Approx(140'801'000).epsilon(0.07));
        covered += std::fabs(total.sum().as<double>() - 140'801'000) <= total.details().margin.value() ? 1 : 0;
    }
    CHECK(covered >= 19);
}

TEST_CASE("a margin holds though a rare launch is very slow, or there is none", "[driver]") {
    const std::size_t slow_ns = GENERATE(100'000U, 2'000'000U);
    int stated = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Settings settings;
        settings.sample = 64;
        settings.seed = seed;
        Rig rig{settings};
        cl_kernel kernel = rig.kernel("null_500");
        cl_kernel last = rig.kernel("null_400");
        const MeasurementsMap map = rig.measure([&] {
            for (std::size_t i = 1; i <= 50'000; ++i) {
                rig.launch(kernel, i % 5000 == 0 ? slow_ns : 0);
            }
            // A timed launch ends the last gap. Otherwise the host's clock would, which a busy machine stretches.
            rig.launch(last);
        });
        const Measurement& total = map.at("OpenCLTimer/null_500");
        const double error = std::fabs(total.sum().as<double>() - 25e6 - 10 * static_cast<double>(slow_ns));
        CHECK(total.details().estimated);
        CHECK(
            (total.details().margin ? error <= *total.details().margin : has_note(map, "lacks any rare slow launch")));
        CHECK(total.sum().as<double>() < 2 * (25e6 + 10 * static_cast<double>(slow_ns)));
        stated += total.details().margin ? 1 : 0;
    }
    CHECK((stated >= 10) == (slow_ns < 1'000'000));
}

TEST_CASE("Profilers in two threads each count their own kernels, and those of threads with none", "[driver]") {
    Rig rig;
    const std::array<cl_command_queue, 2> queues{rig.queue, GENERATE(true, false) ? rig.queue : rig.new_queue()};
    cl_kernel slow = rig.kernel("lazy_700");
    cl_kernel quick = rig.kernel("quick_30");
    cl_kernel nobodys = rig.kernel("nobodys_4");
    MeasurementsMap inner;
    const MeasurementsMap outer = rig.measure([&] {
        rig.launch(slow, 0, queues[0]); // it still runs when the other Profiler starts and stops
        std::thread{[&] {
            Profiler profiler{opencl::wait_for_queues};
            profiler.add(std::make_unique<OpenCLClock>());
            profiler.measure([&] {
                rig.launch(quick, 0, queues[1]);
                std::thread{[&] { rig.launch(nobodys, 0, queues[1]); }}.join();
            });
            inner = profiler.measurements();
        }}.join();
        rig.launch(slow, 1, queues[0]);
    });
    CHECK(raw(inner, "OpenCLTimer/[kernels]") == Integers{34});
    CHECK(raw(inner, "OpenCLTimer/quick_30 GWS[1] #0") == Integers{30});
    CHECK(raw(outer, "OpenCLTimer/[kernels]") == Integers{1405});
    CHECK(outer.at("OpenCLTimer/[kernels]").details().calls == 3U);
    CHECK(raw(outer, "OpenCLTimer/lazy_700 GWS[1]") == Integers{700, 701});
    CHECK(raw(outer, "OpenCLTimer/lazy_700 GWS[1] #2") == Integers{701});
    CHECK(!outer.at("OpenCLTimer/[kernels]").details().partial);
}

TEST_CASE("sampling claims no margin without a draw, and no busy time for queues that may overlap", "[driver]") {
    Settings settings;
    settings.sample = 1'000'000;
    Rig rig{settings};
    cl_kernel kernel = rig.kernel("k_100");
    cl_command_queue second = rig.new_queue();
    const MeasurementsMap map = rig.measure([&] {
        for (int i = 0; i < 40; ++i) {
            rig.launch(kernel, 0, i % 2 == 0 ? second : rig.queue);
        }
    });
    CHECK(map.at("OpenCLTimer/k_100").details().estimated);
    CHECK(!map.at("OpenCLTimer/k_100").details().margin);
    CHECK(map.find("OpenCLTimer/[busy]") == nullptr);
}

TEST_CASE("a name's first launch is the slowest of its programs' first launches", "[driver]") {
    Rig rig;
    const std::array kernels{rig.kernel("k_1", "a"), rig.kernel("k_1", "b")};
    const MeasurementsMap map =
        rig.measure([&] { rig.launch(kernels[0]), rig.launch(kernels[1], 500), rig.launch(kernels[1], 2); });
    const CommandTimes times = map.at("OpenCLTimer/k_1").details().commands.value();
    CHECK(times.first == 501);
    CHECK(times.later.value().max == 3);
}
