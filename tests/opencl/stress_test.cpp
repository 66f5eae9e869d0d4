// Tests the hooks under many threads, and on a driver that fails each call in turn. The sanitizers see the rest.
#include "support/rig.hpp"

#include <atomic>
#include <thread>

using namespace clgauge;

namespace {

void add_other_instruments(Profiler& profiler) {
    profiler.add(std::make_unique<OpenCLClock>(Settings{}, Reading::timestamps));
    profiler.add(std::make_unique<OpenCLCalls>());
    profiler.add(std::make_unique<OpenCLMemoryUsage>());
    profiler.add(std::make_unique<RegionTimer>());
    profiler.add(std::make_unique<FrameTimer>());
}

/// Makes, uses and releases a queue, a kernel, a buffer and events. Returns true if no call failed.
bool churn(const Rig& rig, cl_program program, const std::string& name, unsigned round) {
    cl_command_queue own = clCreateCommandQueue(rig.context, rig.devices[0], 0, nullptr);
    cl_kernel kernel = clCreateKernel(program, name.c_str(), nullptr);
    cl_int errors = clReleaseMemObject(clCreateBuffer(rig.context, 0, 8, nullptr, nullptr));
    std::array<cl_event, 20> events{};
    for (std::size_t i = 0; i < events.size(); ++i) {
        errors |= rig.launch(kernel, 0, i % 2 == 0 ? own : rig.queue, 1, &events.at(i));
    }
    {
        const Region region{"stage", round};
        errors |= clReleaseMemObject(clCreateBuffer(rig.context, 0, 8, nullptr, nullptr));
    }
    errors |= round % 3 == 0 ? clFinish(own) : round % 3 == 1 ? clWaitForEvents(2, events.data()) : clFlush(own);
    errors |= clReleaseKernel(kernel);
    errors |= clReleaseCommandQueue(own);
    for (cl_event event : events) {
        errors |= clReleaseEvent(event);
    }
    return errors == CL_SUCCESS;
}

/// Checks each call against what the driver did to it, and goes on where it can.
struct CarefulProgram {
    static inline int calls_until_fault = 0;
    static inline bool fault_lasts = false;
    static inline std::string failed_call; ///< It is the first to fail since the program's last call.

    static bool fails(const char* function) {
        const bool is_due = --calls_until_fault == 0 || (fault_lasts && calls_until_fault < 0);
        failed_call = is_due && failed_call.empty() ? function : failed_call;
        return is_due;
    }

    bool went_well(const std::string& function, cl_int code) {
        CAPTURE(function, failed_call);
        // A queue that is refused with profiling is asked for again, as the program wanted it.
        const bool must_fail = failed_call == function && function != "clCreateCommandQueue";
        const bool is_driver_down = fault_lasts && calls_until_fault <= 0;
        CHECK((code == (must_fail ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS) ||
               (is_driver_down && code == CL_OUT_OF_HOST_MEMORY)));
        failed_call.clear();
        return code == CL_SUCCESS;
    }

#define CALL(function, ...) (failed_call.clear(), went_well(#function, function(__VA_ARGS__)))
#define MAKE(function, ...) (failed_call.clear(), made(#function, function(__VA_ARGS__, &error)))

    template <typename Handle>
    Handle made(const char* function, Handle handle) {
        CHECK(went_well(function, error) == (handle != nullptr));
        return handle;
    }

    void use(cl_command_queue queue, cl_kernel kernel, cl_mem buffer) {
        std::array<char, 64> data{};
        const std::size_t size = 1;
        cl_event event = nullptr;
        written +=
            CALL(clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, 64, data.data(), 0, nullptr, nullptr) ? 1U : 0U;
        for (cl_event* const out : std::array<cl_event*, 3>{&event, nullptr, nullptr}) {
            launched +=
                CALL(clEnqueueNDRangeKernel, queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr, out) ? 1U : 0U;
        }
        if (event != nullptr) {
            CALL(clWaitForEvents, 1, &event);
            CALL(clReleaseEvent, event);
        }
        CALL(clFinish, queue);
        launched += CALL(clEnqueueTask, queue, kernel, 0, nullptr, nullptr) ? 1U : 0U;
    }

    void run(const Rig& rig, cl_program program) {
        for (int turn = 0; turn < 2; ++turn) { // The second queue comes after the first has gone with work in it.
            cl_command_queue queue = MAKE(clCreateCommandQueue, rig.context, rig.devices[0], 0);
            cl_kernel kernel = MAKE(clCreateKernel, program, "k_100");
            cl_mem buffer = MAKE(clCreateBuffer, rig.context, 0, 64, nullptr);
            if (queue != nullptr && kernel != nullptr && buffer != nullptr) {
                use(turn == 0 ? queue : rig.queue, kernel, buffer);
            }
            static_cast<void>(buffer != nullptr && CALL(clReleaseMemObject, buffer));
            static_cast<void>(kernel != nullptr && CALL(clReleaseKernel, kernel));
            static_cast<void>(queue != nullptr && CALL(clReleaseCommandQueue, queue));
        }
    }

#undef CALL
#undef MAKE

    cl_int error = CL_SUCCESS;
    unsigned launched = 0;
    unsigned written = 0;
};

/// A total is right, or says that it lacks whole commands, or is unmeasured.
void check_total(const MeasurementsMap& map, const std::string& key, unsigned commands, unsigned each) {
    CAPTURE(key, commands);
    if (const Measurement* const total = map.find(key)) {
        const std::uint64_t ns = raw(map, key).at(0);
        CAPTURE(ns);
        CHECK(ns % each == 0);
        CHECK((total->details().partial ? ns / each < commands : ns / each == commands));
    } else {
        CHECK((commands == 0 || map.unmeasured().count(key) == 1));
    }
}

} // namespace

TEST_CASE("16 threads make and release queues, kernels and events while measuring starts and stops", "[driver]") {
    constexpr unsigned rounds = 40;
    Rig rig;
    add_other_instruments(rig.profiler);
    cl_program program = rig.program();
    std::array<std::thread, 16> threads;
    std::atomic<unsigned> stops{0};
    std::atomic<std::size_t> good_rounds{0};
    std::atomic<std::size_t> running{threads.size()};
    unsigned started = 0;
    for (std::thread& thread : threads) {
        thread = std::thread{[&, name = "k_" + std::to_string(++started)] {
            for (unsigned round = 0; round < rounds; ++round) {
                while (stops < round) { // This makes them overlap however they are scheduled.
                    std::this_thread::sleep_for(std::chrono::microseconds{50});
                }
                good_rounds += churn(rig, program, name, round) ? 1U : 0U;
            }
            --running;
        }};
    }
    std::array<std::uint64_t, 17> seen{};
    for (; running > 0; ++stops) {
        const MeasurementsMap map = rig.measure([] { std::this_thread::sleep_for(std::chrono::microseconds{50}); });
        for (std::size_t ns = 1; ns <= threads.size(); ++ns) {
            // The driver reuses handles at once, so a stale name would show as another thread's time.
            if (const Measurement* const launches = map.find("OpenCLTimer/k_" + std::to_string(ns) + " GWS[1]")) {
                CHECK((launches->min() == ns && launches->max() == ns));
                seen.at(ns) += launches->count();
            }
        }
    }
    std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
    CHECK(good_rounds == threads.size() * rounds);
    CHECK(*std::max_element(seen.begin(), seen.end()) <= std::uint64_t{20} * rounds);
    CHECK(raw(rig.measure([&] { churn(rig, program, "k_5", 0); }), "OpenCLTimer/[kernels]") == Integers{100});
    CHECK(rig.count(test_driver::live_events) == 0);
    CHECK(rig.count(test_driver::live_queues) == 1);
}

TEST_CASE("whichever call the driver fails, the program sees its codes, nothing leaks and no time is made up",
          "[driver]") {
    CarefulProgram::fault_lasts = GENERATE(false, true);
    Rig rig;
    add_other_instruments(rig.profiler);
    cl_program program = rig.program();
    const auto set_faults = reinterpret_cast<void (*)(test_driver::FailsCall)>(
        clGetExtensionFunctionAddressForPlatform(rig.platform, "clSetFaultsTEST"));
    for (int call = 1;; ++call) {
        CAPTURE(call, CarefulProgram::fault_lasts);
        CarefulProgram careful;
        CarefulProgram::calls_until_fault = call;
        set_faults(CarefulProgram::fails);
        const MeasurementsMap map = rig.measure([&] { careful.run(rig, program); });
        set_faults(nullptr);
        check_total(map, "OpenCLTimer/[kernels]", careful.launched, 100);
        check_total(map, "OpenCLTimer/[transfers]", careful.written, 64);
        CHECK(rig.count(test_driver::live_events) == 0);
        CHECK(rig.count(test_driver::live_queues) == 1);
        if (CarefulProgram::calls_until_fault > 0) { // The fault is past the last call, so this run had none.
            CHECK(call > 50);
            CHECK(raw(map, "OpenCLTimer/k_100") == Integers{800});
            break;
        }
    }
}
