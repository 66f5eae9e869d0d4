// Cases with known times on the test driver. NEW=word makes it a later version, in which that one thing has changed.
#include "plain_opencl.h"

#include <clgauge/clgauge.hpp>

#include <csignal>
#include <thread>

namespace {

using clgauge::Test;

bool has(const std::string& change) {
    const char* const changed = std::getenv("NEW");
    return changed != nullptr && changed == change;
}

/// The launch's offset is added to the time in the kernel's name.
void launch(const char* name, std::size_t extra = 0) {
    static const Device device = open_device();
    cl_kernel kernel = named_kernel(device, name);
    const std::size_t one = 1;
    clEnqueueNDRangeKernel(device.queue, kernel, 1, &extra, &one, nullptr, 0, nullptr, nullptr);
    clReleaseKernel(kernel);
}

void pipeline(Test& test) {
    if (has("crash")) {
        static_cast<void>(raise(SIGKILL));
    }
    if (has("skip")) {
        test.skip("no device of that kind");
    }
    test.measure([] {
        launch("big_9000");
        for (int i = 0; i < (has("launches") ? 2 : has("fallback") ? 0 : 1); ++i) {
            launch("small_1000", has("slower") ? 900 : 0);
        }
    });
}

template <typename Extra>
void with_times(Test& test, Extra extra) {
    test.measure([&, call = std::size_t{0}]() mutable { launch("k_1000", extra(call++)); });
}

} // namespace

CLGAUGE_CASE("Gate/pipeline", pipeline);
CLGAUGE_CASE("Gate/steady", [](Test& test) { test.measure([] { launch("k_2000"); }); }).over("n", {1, 2, 3});
CLGAUGE_CASE(has("rename") ? "Gate/after" : "Gate/before", [](Test& test) { test.measure([] { launch("k_700"); }); });

CLGAUGE_CASE("Shape/settles",
             [](Test& test) { with_times(test, [](std::size_t call) { return call < 400 ? 10 * (400 - call) : 0; }); });
CLGAUGE_CASE("Shape/drifts", [](Test& test) { with_times(test, [](std::size_t call) { return 10 * call; }); });
CLGAUGE_CASE("Shape/two_modes",
             [](Test& test) { with_times(test, [](std::size_t call) { return call % 3 == 0 ? 900U : 0U; }); });
CLGAUGE_CASE("Shape/noisy", [](Test& test) { with_times(test, [](std::size_t call) { return call * 7919 % 3000; }); });
CLGAUGE_CASE("Shape/floor", [](Test& test) { test.measure([] { launch("k_400"); }); });
CLGAUGE_CASE("Shape/tick", [](Test& test) { test.measure([] { launch("k_50"); }); });

CLGAUGE_CASE("Rare/kernel", [](Test& test) {
    with_times(test, [](std::size_t call) { return has("third") && call % 3 == 2 ? 19'000U : 0U; });
});
// Each call takes longer than a whole short process of `ab`, and the slow one falls into its warm-up.
CLGAUGE_CASE("Rare/long_calls", [](Test& test) {
    with_times(test, [](std::size_t call) {
        std::this_thread::sleep_for(std::chrono::milliseconds{4});
        return has("third") && call % 3 == 1 ? 19'000U : 0U;
    });
});
CLGAUGE_CASE("Rare/seldom", [](Test& test) {
    with_times(test, [](std::size_t call) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
        return has("seldom") && call % 100 == 99 ? 99'000U : 0U;
    });
});
CLGAUGE_CASE("Rival/scale", [](Test& test) {
    test.compare({{"cpu", [] { clgauge::keep(std::string(100, 'x')); }},
                  {"ours", [] { launch("k_1000", has("slower") ? 900 : 0); }}});
});

CLGAUGE_CASE("Host/empty", [](Test& test) { test.measure([] {}); });
CLGAUGE_CASE("Host/short", [](Test& test) { test.measure([] { clgauge::keep(std::string(100, 'x')); }); });
CLGAUGE_CASE("Host/sleeps",
             [](Test& test) { test.measure([] { std::this_thread::sleep_for(std::chrono::milliseconds{30}); }); });
