// Holds what a run found. It is all that the writers of reports know.
#pragma once

#include "os/host.hpp"
#include "record/device_description.hpp"
#include "record/kernel_hash.hpp"
#include "results/advice.hpp"
#include "results/search_record.hpp"
#include "results/typical_repeat.hpp"
#include "stats/stop_reason.hpp"

#include <clgauge/measurements_map.hpp>
#include <clgauge/value.hpp>

#include <array>

namespace clgauge::detail {

enum class Status { passed, failed, expected_failure, crashed, timed_out, skipped, disabled };
inline constexpr std::array status_names{"passed",    "failed",  "expected_failure", "crashed",
                                         "timed_out", "skipped", "disabled"};

inline const char* name_of(Status status) {
    return status_names[static_cast<std::size_t>(status)];
}

inline bool is_failure(Status status) {
    return status == Status::failed || status == Status::crashed || status == Status::timed_out;
}

enum class TimeUnit { ns, us, ms, s };
inline constexpr std::array time_unit_names{"ns", "us", "ms", "s"};

inline long double nanoseconds_in(TimeUnit unit) {
    return std::array{1e0L, 1e3L, 1e6L, 1e9L}[static_cast<std::size_t>(unit)];
}

/// Says why a case took no more samples.
struct Stop {
    StopReason reason = StopReason::iterations;
    bool by_device_time = false;
    double precision = 0;          ///< This is the precision that was asked for.
    std::optional<double> reached; ///< It is empty if there were too few samples for an interval.
};

enum class WarningKind {
    noise,
    drift,
    two_modes,
    launch_floor,
    launch_bound,
    timer_tick,
    device_over_wall,
    too_short,
    empty_body,
    clock_cost,
    throttled,
    debug_build, ///< This and `cpu_scaling` apply to the whole run.
    cpu_scaling,
    other,
};
inline constexpr std::array warning_kind_names{
    "noise",     "drift",      "two_modes",  "launch_floor", "launch_bound", "timer_tick",  "device_over_wall",
    "too_short", "empty_body", "clock_cost", "throttled",    "debug_build",  "cpu_scaling", "other"};

/// Gives a reason to doubt the numbers, and says what to change.
struct Warning {
    WarningKind kind = WarningKind::other;
    std::string message;
};

/// Holds one implementation's times in a comparison. One that failed has none.
struct Standing {
    std::string name;
    bool passed = false;
    std::optional<double> wall_ns = {};
    std::optional<double> kernel_ns = {};
};

inline bool is_command_time(Subject subject) {
    return subject >= Subject::all_kernels && subject <= Subject::launch;
}

/// The name identifies the total, since no rail may have it.
inline bool is_total_energy(const Details& details) {
    return details.subject == Subject::energy && details.name == "[total]";
}

/// Describes a program that was measured whole. The test that holds its totals has it.
struct MeasuredProgram {
    std::string name;
    std::uint64_t wall_ns = 0;
    bool is_wrapper = false; ///< The test is of another process, which the program started.
};

/// Holds the launches of one kernel in one repeat of a loop.
struct LoopKernel {
    std::string name;
    std::uint64_t calls = 0;
    std::uint64_t ns = 0;
};

/// Describes the part of a program that repeats. All from `period_ns` on is of one repeat.
struct Loop {
    std::uint64_t repeats = 0;
    std::uint64_t start_ns = 0; ///< This and `end_ns` count from the start of the process or the `Session`.
    std::uint64_t end_ns = 0;
    bool start_skipped = false; ///< Measuring began late, so the loop may have begun before `start_ns`.
    bool repeats_estimated = false;
    std::uint64_t period_ns = 0; ///< This is the median.
    std::uint64_t launches = 0;
    std::uint64_t transfers = 0;
    std::optional<std::uint64_t> kernels_ns;
    std::optional<std::uint64_t> transfers_ns;
    std::optional<std::uint64_t> busy_ns;         ///< It is empty with several devices, or if sampling hid the overlap.
    std::vector<LoopKernel> kernels;              ///< The slowest comes first.
    bool times_estimated = false;                 ///< This applies to the times of the commands, and not to the period.
    std::map<std::string, std::uint64_t> idle_ns; ///< It has the idle time by cause, if `idle_causes` was on.
    std::optional<TypicalRepeat> typical;         ///< It is empty if no repeat was timed whole.
};

inline constexpr const char* sum_of_processes_name = "[all processes]";

struct TestResult {
    /// `reason` is an error if the status is a failure, and else an info.
    explicit TestResult(std::string test_name, Parameters values = {}, Status ending = Status::passed,
                        const std::string& reason = {})
        : name(std::move(test_name)), status(ending), parameters(std::move(values)) {
        if (!reason.empty()) {
            (is_failure(status) ? errors : infos).push_back(reason);
        }
    }

    std::string name;
    Status status;
    Parameters parameters;
    std::uint64_t iterations = 0;
    std::uint64_t batch = 1; ///< An iteration calls the body this often. Totals are for one call.
    std::optional<std::uint64_t> warmup;
    std::optional<Stop> stop;
    bool cold = false;
    bool has_default_timer = false; ///< `opencl_timer` ran although no flag had named it.
    std::vector<Warning> warnings;
    std::vector<std::string> errors;
    std::vector<std::string> infos;
    MeasurementsMap measurements;
    std::optional<std::uint64_t> cold_ns; ///< This is the wall time of the body's first call.
    std::optional<std::uint64_t> bytes;
    std::optional<std::uint64_t> items;
    std::optional<std::uint64_t> flops;
    std::optional<double> peak_bytes_per_second; ///< These two are the device's, from its calibration.
    std::optional<double> peak_flops_per_second;
    std::vector<DeviceDescription> devices;
    std::map<std::string, TimeUnit> time_units; ///< The table and the CSV look these up by instrument id.
    bool whole_program = false;                 ///< A whole program's numbers are shown however it ended.
    bool wraps_measures = false;                ///< It holds all the samples that `clgauge::measure` chose to take.
    std::optional<MeasuredProgram> program;
    std::optional<Loop> loop;
    std::optional<std::vector<Advice>>
        advice;                 ///< The greatest saving comes first. Only `clgauge advise` looks for any.
    std::uint64_t rejected = 0; ///< The driver refused so many of a whole program's commands, which did no work.

    std::string host; ///< Merged results name it if it differs from the context's.

    std::vector<Standing> standings; ///< The last implementation holds them all, with the reference first.
    Parameters tuned;
    std::optional<SearchRecord> search;
    std::optional<KernelHash> kernel_hash; ///< It covers what a trial or a whole program launched.
    std::optional<Invalidity> invalidity;  ///< It says why a trial failed.
    std::optional<std::uint64_t> build_ns; ///< A trial took this long to build its programs.
    bool cut_short = false;

    const Measurement* total_of(Subject subject) const { return measurements.first_of(subject); }

    /// Returns whether samples of that subject are unmeasured.
    bool lacks(Subject subject) const {
        return std::any_of(measurements.unmeasured().begin(), measurements.unmeasured().end(),
                           [&](const auto& gap) { return gap.second.subject == subject; });
    }

    /// Returns the energy of all rails together, or null.
    const Measurement* total_energy() const {
        const auto found = std::find_if(measurements.begin(), measurements.end(),
                                        [](const auto& entry) { return is_total_energy(entry.second.details()); });
        return found != measurements.end() ? &found->second : nullptr;
    }

    /// Returns how much longer the calls that instruments slowed took than the undisturbed ones, in the median.
    double overhead_of_timed_calls() const {
        const Measurement* const overhead = stop ? total_of(Subject::overhead) : nullptr;
        return overhead != nullptr ? overhead->median().as<double>() : 0;
    }

    /// Turns a count over all samples into one for each call of the body.
    double per_call(std::uint64_t count) const {
        return static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(iterations * batch, 1));
    }

    /// Returns the unit that was asked for, if the measurement is a time.
    std::optional<TimeUnit> unit_for(const std::string& key, const Measurement& measurement) const {
        const auto asked = time_units.find(key.substr(0, key.find('/')));
        return asked != time_units.end() && measurement.unit() == "ns" ? std::optional{asked->second} : std::nullopt;
    }
};

/// Returns the parameter names of tests or planned cases, in the order in which they first appear.
template <typename Rows>
std::vector<std::string> parameter_names(const Rows& rows) {
    std::vector<std::string> names;
    for (const auto& row : rows) {
        for (const auto& parameter : row.parameters) {
            if (std::find(names.begin(), names.end(), parameter.first) == names.end()) {
                names.push_back(parameter.first);
            }
        }
    }
    return names;
}

/// Says which shards of a suite the results hold.
struct Shards {
    std::uint64_t count = 1;
    std::vector<std::uint64_t> held;
    std::string suite; ///< This is a hash of the names of all chosen cases.
};

struct Context {
    std::string version;
    std::string date;
    std::vector<std::string> command;
    Host host;
    std::vector<DeviceDescription> devices; ///< Only devices that a test used are listed.
    std::uint64_t seed = 0;
    std::optional<Shards> shards = {};
};

struct Results {
    Context context;
    bool complete = false;
    std::vector<TestResult> tests;
};

} // namespace clgauge::detail
