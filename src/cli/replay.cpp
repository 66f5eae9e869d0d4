#include "cli/replay.hpp"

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

class ReplayedSource : public ActivitySource {
public:
    explicit ReplayedSource(std::shared_ptr<const Activity> activity) : activity_(std::move(activity)) {}
    void begin() override {}
    std::shared_ptr<const Activity> end() override { return activity_; }

private:
    std::shared_ptr<const Activity> activity_;
};

/// Of what has been turned into measurements already.
class Stored : public Instrument {
public:
    Stored(std::string id, MeasurementsMap measurements) : id_(std::move(id)), measurements_(std::move(measurements)) {}
    std::string id() const override { return id_; }
    void start() override {}
    void stop() override {}
    MeasurementsMap measurements() const override { return measurements_; }

private:
    std::string id_;
    MeasurementsMap measurements_;
};

struct Replayed {
    const Recording& recording;
    Nanoseconds cpu_time;

    auto source() const { return std::make_unique<ReplayedSource>(recording.activity); }
    ReplayedClock clock() const { return {recording.start, recording.end}; }
};

struct Replayable {
    std::uint32_t wanted;
    const char* headline; ///< the key that is called unmeasured when there is nothing to feed it
    std::unique_ptr<Instrument> (*make)(const Replayed&);
};

using Made = std::unique_ptr<Instrument>;
using Clock = WallClock<ReplayedClock>;

const Replayable& replayable(const InstrumentChoice& choice) {
    // clang-format off
    static const std::map<std::string, Replayable> table{
        {"wall_clock", {0, "", [](const Replayed& r) -> Made { return std::make_unique<Clock>(r.clock()); }}},
        {"wall_clock_timestamps", {0, "", [](const Replayed& r) -> Made {
            return std::make_unique<Clock>(r.clock(), "Wall clock timestamps", Reading::timestamps, "Wall clock time");
        }}},
        {"cpu_clock", {0, "CPU time", [](const Replayed& r) -> Made {
            const ReplayedClock clock{0, static_cast<std::uint64_t>(r.cpu_time.count())};
            return std::make_unique<Clock>(clock, "CPU clock", Reading::duration, "CPU time");
        }}},
        {"opencl_timer", {wants::commands, "[kernels]", [](const Replayed& r) -> Made {
            return std::make_unique<OpenCLClock>(r.source(), Reading::duration);
        }}},
        {"opencl_timestamps", {wants::commands, "Now OpenCL", [](const Replayed& r) -> Made {
            return std::make_unique<OpenCLClock>(r.source(), Reading::timestamps);
        }}},
        {"region_timer", {wants::regions | wants::commands, "", [](const Replayed& r) -> Made {
            return std::make_unique<Stored>("Region", r.recording.regions);
        }}},
        {"frame_timer", {wants::regions | wants::commands, "", [](const Replayed& r) -> Made {
            return std::make_unique<Stored>("Frame", r.recording.frames);
        }}},
        {"opencl_calls", {wants::calls, "[other calls]", [](const Replayed& r) -> Made {
            return std::make_unique<OpenCLCalls>(r.source());
        }}},
        {"opencl_memory_usage", {wants::memory, "allocated", [](const Replayed& r) -> Made {
            return std::make_unique<OpenCLMemoryUsage>(r.source());
        }}},
    };
    // clang-format on
    if (table.count(choice.entry.name) == 0) {
        throw Error{"the instrument '" + choice.entry.name +
                    "' works only in a program that links clgauge. Use 'perf stat'."};
    }
    return table.at(choice.entry.name);
}

} // namespace

std::uint32_t wanted_by(const std::vector<InstrumentChoice>& instruments) {
    std::uint32_t wanted = 0;
    for (const InstrumentChoice& choice : instruments) {
        wanted |= replayable(choice).wanted;
    }
    return wanted;
}

TestResult replay(const Recording& recording, std::optional<Nanoseconds> cpu_time,
                  const std::vector<InstrumentChoice>& instruments) {
    TestResult result;
    result.name = recording.name;
    result.iterations = 1;
    result.whole_program = true;
    result.kernel_hash = recording.activity != nullptr ? recording.activity->kernel_hash() : "";
    Profiler profiler{no_wait};
    for (const InstrumentChoice& choice : instruments) {
        const Replayable& kind = replayable(choice);
        Made instrument = kind.make({recording, cpu_time.value_or(Nanoseconds{})});
        const std::string headline = instrument->id() + "/" + kind.headline;
        if (choice.unit) {
            result.time_units[instrument->id()] = *choice.unit;
        }
        if (kind.wanted != 0 && *kind.headline != '\0' && recording.activity == nullptr) {
            result.measurements.unmeasured(headline, recording.problem);
        } else if (choice.entry.name == "cpu_clock" && !cpu_time) {
            result.measurements.unmeasured(headline,
                                           "it is known only for the program as a whole, from its start to its end");
        } else {
            profiler.add(std::move(instrument));
        }
    }
    profiler.test_start();
    profiler.measure([] {});
    profiler.test_stop();
    result.measurements.merge(profiler.measurements());
    if (recording.activity != nullptr) {
        // Commands are also timed for regions, power and a trace, which no instrument here speaks for.
        if (result.total_of(Subject::overhead) == nullptr && !recording.activity->events.empty() &&
            result.measurements.unmeasured().count("Overhead/time") == 0) {
            result.measurements.merge(overhead_keys(*recording.activity), "Overhead/");
        }
        for (const auto& entry : recording.activity->busy) {
            result.devices.push_back(entry.first);
        }
    }
    return result;
}

} // namespace clgauge::detail
