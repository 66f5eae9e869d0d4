// Loads of known length for the power instrument. Each kernel is followed by a naive reading, and by a reference that
// reads NVML's counter by itself, from one change to another.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <atomic>
#include <cmath>
#include <dlfcn.h>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using namespace std::chrono_literals;

constexpr auto source = R"(kernel void burn(global float* out, int steps) {
    float4 x = (float4)(get_global_id(0), 1, 2, 3);
    for (int i = 0; i < steps; ++i) { x = x * 0.999f + x.yzwx * 0.0007f; }
    out[get_global_id(0)] = x.x + x.y + x.z + x.w;
})";

double nvml_joules() {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (library == nullptr) {
        throw clgauge::Error{"the reference needs NVML"};
    }
    static void* const gpu = [] {
        void* handle = nullptr;
        reinterpret_cast<int (*)()>(dlsym(library, "nvmlInit_v2"))();
        reinterpret_cast<int (*)(unsigned, void**)>(dlsym(library, "nvmlDeviceGetHandleByIndex_v2"))(0, &handle);
        return handle;
    }();
    unsigned long long millijoules = 0;
    reinterpret_cast<int (*)(void*, unsigned long long*)>(dlsym(library, "nvmlDeviceGetTotalEnergyConsumption"))(
        gpu, &millijoules);
    return static_cast<double>(millijoules) / 1000;
}

std::pair<Clock::time_point, double> next_change() {
    const double before = nvml_joules();
    for (;;) {
        if (const double now = nvml_joules(); now != before) {
            return {Clock::now(), now};
        }
    }
}

double reference_joules(const std::function<void()>& body) {
    std::atomic<bool> done{false};
    std::pair<Clock::time_point, double> first;
    std::pair<Clock::time_point, double> last;
    std::thread reader{[&] {
        std::this_thread::sleep_for(300ms);
        first = next_change();
        std::this_thread::sleep_for(10s);
        last = next_change();
        done = true;
    }};
    const Clock::time_point start = Clock::now();
    double calls = 0;
    for (; !done; ++calls) {
        body();
    }
    const double seconds_a_call = Seconds{Clock::now() - start}.count() / calls;
    reader.join();
    return (last.second - first.second) / Seconds{last.first - first.first}.count() * seconds_a_call;
}

void burn(clgauge::Test& test) {
    const Seconds length{test.get<double>("us") / 1e6};
    const bool rests = test.get<bool>("half_on");
    const std::size_t size = std::size_t{2048} * clgauge::opencl::device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    const cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer out{clgauge::opencl::context(), CL_MEM_WRITE_ONLY, size * sizeof(float)};
    cl::Kernel kernel = clgauge::opencl::kernel(source, "burn");
    kernel.setArg(0, out);
    const auto launch = [&] {
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, size);
        queue.finish();
    };
    constexpr int trial_steps = 100'000;
    kernel.setArg(1, trial_steps);
    launch();
    const Clock::time_point trial = Clock::now();
    launch();
    kernel.setArg(1, static_cast<int>(trial_steps * (length / Seconds{Clock::now() - trial})));

    const std::function<void()> body = [&] {
        const Clock::time_point start = Clock::now();
        launch();
        // 1 ms over, so that in 10 s the reference sees the burst at every phase of the counter.
        while (rests && Clock::now() < start + 2 * length + 1ms) {
        }
    };
    for (const Clock::time_point start = Clock::now(); Clock::now() < start + 10s;) {
        body(); // a GPU draws more as it heats
    }
    test.measure(body);
    test.info(std::to_string(reference_joules(body)));
    std::string naive;
    for (int i = 0; i < 5; ++i) {
        const double before = nvml_joules();
        body();
        naive += std::to_string(std::lround((nvml_joules() - before) * 1000)) + " ";
    }
    test.info(naive);
}

void spin(clgauge::Test& test) {
    test.measure([] {
        for (const Clock::time_point start = Clock::now(); Clock::now() < start + 1ms;) {
        }
    });
}

} // namespace

CLGAUGE_CASE("Energy/burn", burn)
    .over(clgauge::zip(clgauge::values("us", {50, 2000, 50'000, 50'000}),
                       clgauge::values("half_on", {false, false, false, true})));
CLGAUGE_CASE("Energy/spin", spin);
