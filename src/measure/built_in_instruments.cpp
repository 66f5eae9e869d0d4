#include "measure/built_in_instruments.hpp"

#include "instruments/idle_causes/idle_causes.hpp"
#include "instruments/power/program_power.hpp"

#include <clgauge/clgauge.hpp>

namespace clgauge::detail {
namespace {

/// Reads `start` the first time, and `end` from then on.
struct ReplayedClock {
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    std::chrono::steady_clock::time_point now() {
        return std::chrono::steady_clock::time_point{Nanoseconds{std::exchange(start, end)}};
    }
};

Replay from_regions(const char* id, MeasurementsMap Recording::*keys) {
    return {wants::regions | wants::commands,
            [=](const Recording& recording) { return std::make_unique<StoredInstrument>(id, recording.*keys); }};
}

template <typename Clock>
std::unique_ptr<Instrument> cpu_clock(Clock clock) {
    return std::make_unique<WallClock<Clock>>(clock, "CPU clock", Reading::duration, "CPU time", Subject::cpu_time);
}

std::unique_ptr<Instrument> replayed_cpu_clock(const Recording& recording) {
    const auto ns = static_cast<std::uint64_t>(recording.cpu_time.value_or(Nanoseconds{}).count());
    std::unique_ptr<Instrument> made = cpu_clock(ReplayedClock{0, ns});
    return recording.cpu_time ? std::move(made)
                              : unmeasured(*made, {"CPU time", Subject::cpu_time},
                                           "it is known only for the program as a whole, from its start to its end");
}

template <typename Clock>
std::unique_ptr<Instrument> timestamps(Clock clock) {
    return std::make_unique<WallClock<Clock>>(clock, "Wall clock timestamps", Reading::timestamps, "Wall clock time");
}

std::unique_ptr<Instrument> replayed_timestamps(const Recording& recording) {
    return timestamps(ReplayedClock{recording.start, recording.end});
}

std::unique_ptr<Instrument> replayed_wall_clock(const Recording& recording) {
    return std::make_unique<WallClock<ReplayedClock>>(ReplayedClock{recording.start, recording.end});
}

std::unique_ptr<Instrument> make_opencl_timestamps(const Settings& settings) {
    return std::make_unique<OpenCLClock>(settings, Reading::timestamps);
}

} // namespace

std::vector<CatalogEntry> built_in_instruments() {
    return {
        {{"power", make_instrument<PowerMeter>, "energy per iteration and mean power, for each rail of 'clgauge rails'",
          false},
         {},
         watch_power},
        {{"opencl_memory_usage", make_instrument<OpenCLMemoryUsage>,
          "buffers, images and SVM: allocations, peak and leaks", false},
         from_activity<OpenCLMemoryUsage>(wants::memory, {"allocated", Subject::allocated_memory})},
        {{"frame_timer", make_instrument<FrameTimer>, "the latency of frames, and the times of their stages"},
         from_regions("Frame", &Recording::frames)},
        {{"region_timer", make_instrument<RegionTimer>,
          "host and device time of each Region; it brings frame_timer along"},
         from_regions("Region", &Recording::regions)},
        {{"opencl_timestamps", make_opencl_timestamps, "when each launch was queued, flushed, started and ended"},
         from_activity<OpenCLClock>(wants::commands, {"Now OpenCL"}, Reading::timestamps)},
        {{"opencl_timer", make_instrument<OpenCLClock>, "device time of kernels and transfers"},
         from_activity<OpenCLClock>(wants::commands, {"[kernels]", Subject::all_kernels}, Reading::duration)},
        {{"idle_causes", make_instrument<IdleCauses>, "the device's idle time, by what the host was doing"},
         Replay{IdleCauses::wanted, replayed_idle_causes}},
        {{"opencl_calls", make_instrument<OpenCLCalls>,
          "host time in OpenCL functions, and what the wall time went on"},
         from_activity<OpenCLCalls>(wants::calls, {"[other calls]"})},
        {{"pmu", make_instrument<Pmu>, "the processor's cycles, instructions, cache misses and branch misses", false}},
        {{"cpu_clock", [](const Settings&) { return cpu_clock(CpuClock{}); }, "CPU time of all threads"},
         Replay{0, replayed_cpu_clock}},
        {{"wall_clock_timestamps", [](const Settings&) { return timestamps(std::chrono::steady_clock{}); },
          "the steady clock at the start and the end"},
         Replay{0, replayed_timestamps}},
        {{"wall_clock", make_instrument<WallClock<>>,
          "elapsed time, with the wait for the queues (also wall_clock_timer)"},
         Replay{0, replayed_wall_clock}},
    };
}

} // namespace clgauge::detail
