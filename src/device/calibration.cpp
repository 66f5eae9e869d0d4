// Times bursts of launches with and without events, and the steps of the device's timer.
#include "device/calibration.hpp"

#include "device/side_queue.hpp"
#include "opencl/errors.hpp"
#include "opencl/info.hpp"
#include "os/steady_time.hpp"
#include "stats/rank_tests.hpp"

#include <set>

namespace clgauge::detail {
namespace {

constexpr const char* spin_source = R"(
kernel void clgauge_spin(global float* out, uint steps) {
    float x = 1;
    for (uint i = 0; i < steps; ++i) x = x * 0.999f + 0.5f;
    if (steps != 0) *out = x;
})";

/// Steps of 1 are passed over: a timer of 83.3 ns gives durations of both 83 and 84.
std::uint64_t smallest_step(const std::set<std::uint64_t>& values) {
    std::uint64_t least = UINT64_MAX;
    for (auto value = values.begin(); std::next(value) != values.end(); ++value) {
        const std::uint64_t step = *std::next(value) - *value;
        least = step > 1 ? std::min(least, step) : least;
    }
    return least;
}

void measure_timer(SideQueue& side, Calibration& found) {
    Reals durations;
    std::set<std::uint64_t> distinct;
    std::set<std::uint64_t> stamps;
    for (int launch = 0; launch < 64; ++launch) {
        const auto [start, end] = side.launch(1);
        if (start == 0 || end < start) {
            throw Error{"the driver gave an empty kernel no stamps"};
        }
        durations.push_back(static_cast<double>(end - start));
        distinct.insert(end - start);
        stamps.insert({start, end});
    }
    const std::uint64_t tick = std::min(smallest_step(distinct), smallest_step(stamps));
    found.empty_event = median_of(durations);
    found.shortest_event = static_cast<double>(*distinct.begin());
    found.tick = tick != UINT64_MAX ? static_cast<double>(tick) : 0;
}

/// Holds the times of a burst, in ns for each launch.
struct Burst {
    double running = 0;
    double reading = 0;
    double stamped = 0;
};

Burst run_burst(cl_command_queue queue, cl_kernel kernel, bool wants_events) {
    constexpr std::size_t one = 1; // This is the local size too, as NVIDIA takes twice as long if it has to choose one.
    std::array<cl_event, 48> events{};
    cl_int status = CL_SUCCESS;
    const std::uint64_t start = steady_ns();
    for (cl_event& event : events) {
        status = std::min(status, real_cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr,
                                                                 wants_events ? &event : nullptr));
    }
    status = std::min(status, real_cl.clFinish(queue));
    const std::uint64_t finished = steady_ns();
    std::uint64_t stamped = 0;
    for (cl_event event : events) {
        if (event != nullptr) {
            info<cl_int>(real_cl.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
            const auto from = info<cl_ulong>(real_cl.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
            const auto to = info<cl_ulong>(real_cl.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
            stamped += from && to > from ? *to - *from : 0;
            real_cl.clReleaseEvent(event);
        }
    }
    const std::uint64_t read = steady_ns();
    check(status, "run a kernel");
    const auto each = [&](std::uint64_t ns) { return static_cast<double>(ns) / events.size(); };
    return {each(finished - start), each(read - finished), each(std::min(stamped, finished - start))};
}

struct Costs {
    double launch = 0;
    EventCost event;
    double reading = 0;
    double lengthening = 0;
};

/// The four sorts of burst take turns, and each cost is a median of differences, so that drift meets all alike.
Costs compare_bursts(const SideQueue& side, cl_command_queue plain_queue) {
    Reals launch, added, flagged, bare, reading, lengthening;
    const std::uint64_t deadline = steady_ns_after(std::chrono::milliseconds{150});
    while (launch.size() < 3 || (launch.size() < 21 && steady_ns() < deadline)) {
        const Burst plain = run_burst(plain_queue, side.kernel(), false);
        const Burst timed = run_burst(side.queue(), side.kernel(), true);
        const Burst with_events = run_burst(plain_queue, side.kernel(), true);
        bare.emplace_back(run_burst(side.queue(), side.kernel(), false).running - plain.running);
        launch.emplace_back(plain.running);
        added.emplace_back(timed.running - plain.running);
        flagged.emplace_back(timed.running - with_events.running);
        reading.emplace_back(timed.reading);
        lengthening.emplace_back(timed.stamped - plain.running);
    }
    // A difference that a quarter of the rounds do not show is noise.
    const auto cost = [](const Reals& differences) {
        return quantile_of(differences, 0.25) > 0 ? median_of(differences) : 0;
    };
    return {cost(launch),
            {cost(added), std::min(cost(flagged), cost(added)), std::min(cost(bare), cost(added))},
            cost(reading),
            cost(lengthening)};
}

/// Makes the kernel so long that the host keeps ahead of the device.
void lengthen_kernel(SideQueue& side, double ns) {
    for (cl_uint steps = 256; steps <= 1U << 22U; steps *= 2) {
        side.set_uint_argument(1, steps);
        const auto time = [&] {
            const auto [start, end] = side.launch(1);
            return static_cast<double>(end - std::min(start, end));
        };
        if (std::min(time(), time()) >= ns) {
            return;
        }
    }
}

} // namespace

Calibration measure_calibration(const DeviceDescription& device) {
    SideQueue side{device, spin_source, "clgauge_spin"};
    side.set_buffer_argument(sizeof(float));
    side.set_uint_argument(1, 0);
    Calibration found;
    cl_command_queue plain_queue = side.add_queue(0);
    const Costs empty = compare_bursts(side, plain_queue);
    measure_timer(side, found); // The bursts have warmed the device up.
    lengthen_kernel(side, 2 * (empty.launch + empty.event.added));
    const Costs queued = compare_bursts(side, plain_queue);
    found.launch = empty.launch;
    found.host_bound = empty.event;
    found.reading = empty.reading;
    // A long kernel hides the host's part of a cost, so it cannot raise the cost, though its noise may seem to.
    found.device_bound = {std::min(queued.event.added, empty.event.added),
                          std::min(queued.event.flagged, empty.event.flagged),
                          std::min(queued.event.bare, empty.event.bare)};
    found.lengthening = std::min(queued.lengthening, found.empty_event);
    return found;
}

} // namespace clgauge::detail
