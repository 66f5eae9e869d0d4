// Cases of every fate, for the Framework's tests. Those under Device/ need the test driver.
#include "plain_opencl.h"

#include <clgauge/clgauge.hpp>

#include <csignal>
#include <dlfcn.h>
#include <thread>

namespace {

using clgauge::Test;
using namespace std::chrono_literals;

int calls = 0;

class CallCounter : public clgauge::Instrument {
public:
    explicit CallCounter(const clgauge::Settings& settings) : seed_(settings.seed) {}
    std::string id() const override { return "Counter"; }
    void start() override { at_start_ = calls; }
    void stop() override { at_stop_ = calls; }
    clgauge::MeasurementsMap measurements() const override {
        return {{"calls", {at_stop_ - at_start_, "count"}}, {"number", {at_stop_, "count"}}};
    }
    clgauge::MeasurementsMap test_measurements() const override { return {{"seed", {seed_, ""}}}; }

private:
    std::uint64_t seed_;
    int at_start_ = 0;
    int at_stop_ = 0;
};

struct Absent : clgauge::WallClock<> {
    Absent() { throw clgauge::Unavailable{"no such sensor"}; }
};

template <int Step, typename T>
void count(Test& test) {
    calls = 0;
    test.bytes(sizeof(T));
    test.measure([] { calls += 100; }, [] { calls += Step; });
}

void pass(Test& test) {
    test.measure([] {});
}

void fail(Test& test) {
    pass(test);
    test.expect(false, "wrong pixel");
}

void hang(Test& /*test*/) {
    std::puts("hanging");
    static_cast<void>(std::fflush(stdout));
    std::this_thread::sleep_for(1h);
}

const Device early = std::getenv("EARLY_QUEUE") != nullptr ? open_device() : Device{};

const Device& device() {
    static const Device shared = early.queue != nullptr ? early : open_device();
    return shared;
}

void launch(Test& test, const char* name, decltype(&clEnqueueTask) enqueue = clEnqueueTask) {
    cl_kernel kernel = named_kernel(device(), name);
    test.items(1000);
    test.measure([&] {
        const clgauge::Region region{"stage"};
        enqueue(device().queue, kernel, 0, nullptr, nullptr);
    });
    clReleaseKernel(kernel);
}

} // namespace

CLGAUGE_INSTRUMENT("My_Counter", CallCounter);
CLGAUGE_INSTRUMENT("absent", Absent);

CLGAUGE_CASE("Good/count", count<1, double>).over("size", {1, 2});
CLGAUGE_CASE("Good/once", [](Test& test) { calls = 0, test.measure_once([] { ++calls; }); });
CLGAUGE_CASE("Good/prints", [](Test& test) { std::puts("chatter"), pass(test); });
CLGAUGE_CASE("Good/skips", [](Test& test) { test.skip("no fp64"); });
CLGAUGE_CASE("Good/disabled", fail).disabled("too slow");
CLGAUGE_CASE("Good/known_bug", fail).expected_failure("driver bug");
CLGAUGE_CASE("=Odd/\"a\",\x01\n名前\xff", pass).over("=p", {"+cmd|x", "-5"});

CLGAUGE_CASE("Bad/expects", fail);
CLGAUGE_CASE("Bad/throws", [](Test& test) { test.measure([] { throw std::runtime_error{"boom"}; }); });
CLGAUGE_CASE("Bad/crashes", [](Test&) { static_cast<void>(raise(SIGKILL)); });
CLGAUGE_CASE("Bad/exits", [](Test&) { std::exit(0); });
CLGAUGE_CASE("Bad/hangs", hang);
CLGAUGE_CASE("Bad/twice", [](Test& test) { pass(test), pass(test); });
CLGAUGE_CASE("Bad/type", [](Test& test) { test.get<unsigned>("n"); }).over("n", {-1});
CLGAUGE_CASE("Bad/fixed_bug", pass).expected_failure();
CLGAUGE_CASE("Bad/survivor", pass);

CLGAUGE_CASE("Many/rows", pass).over(clgauge::range("row", 1, 20'000)).mode(clgauge::Mode::nightly);

CLGAUGE_CASE("Device/gate_left_open", [](Test&) {
    cl_event gate = clCreateUserEvent(device().context, nullptr);
    cl_kernel kernel = named_kernel(device(), "k_1");
    clEnqueueTask(device().queue, kernel, 1, &gate, nullptr);
    clReleaseKernel(kernel);
    clReleaseEvent(gate);
});
CLGAUGE_CASE("Device/launch", [](Test& test) { launch(test, "k_1000"); });
CLGAUGE_CASE("Device/forgets_finish", [](Test& test) { launch(test, "real_5000000"); });
CLGAUGE_CASE("Device/rejected", [](Test& test) { launch(test, "reject_1"); });
CLGAUGE_CASE("Device/allowed", [](Test& test) { test.allow_rejected(), launch(test, "reject_1"); });
CLGAUGE_CASE("Device/opened", [](Test& test) {
    launch(test, "k_1000",
           reinterpret_cast<decltype(&clEnqueueTask)>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clEnqueueTask")));
});

CLGAUGE_CASE("Short/batched", [](Test& test) {
    calls = 0, test.measure([] { ++calls; });
}).mode(clgauge::Mode::nightly);
