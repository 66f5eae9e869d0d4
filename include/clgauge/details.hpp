// What a measurement is of, so that nobody has to parse its key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clgauge {

enum class Subject {
    other,
    wall_time,
    all_kernels,
    all_transfers,
    device_busy,
    kernel,   ///< one name's total; with a `variant`, the part of it from one program or device
    transfer, ///< one kind's total; with a `variant`, the part of it on one device
    shape,
    launch,
    call,   ///< host time inside one OpenCL function
    phase,  ///< a part of the wall time
    region, ///< its host time
    region_device,
    frame_latency,
    stage_host,
    stage_device,
    stage_waiting,
    frame_rate,
    frames_lost,
    frames_missed,
    frame_energy,
    overhead, ///< what measuring added to the wall time of the calls that it watched
    energy,   ///< of a rail, as are the next four
    power,
    idle_power,
    energy_above_idle,
    work_per_energy,
    cpu_time, ///< of all threads
    allocated_memory,
    peak_memory,
    device_idle, ///< the part of the device's idle time that has one cause
    build,       ///< host time in building one program, which is a part of the phase `building`
};

/// The times of the single commands in one iteration's total, in ns. The first is kept apart, as it often pays for
/// set-up.
struct CommandTimes {
    struct Later {
        double median = 0;
        double p99 = 0;
        double max = 0;
    };

    std::optional<double> first;
    std::optional<Later> later;
};

/// The stretch of time over which an energy or a power was read.
struct SensorWindow {
    std::uint64_t ns = 0;
    std::uint64_t updates = 0;
    std::optional<double> busy_share = {}; ///< of the OpenCL device; an estimate
    std::optional<bool> in_total = {};     ///< empty for the total itself
};

/// What the driver tells of a kernel on one device. What it does not tell is empty.
struct KernelResources {
    std::optional<std::uint64_t> work_group_multiple; ///< it prefers work-groups of a multiple of so many items
    std::optional<std::uint64_t> compute_units;       ///< of the device, over which its work-groups are spread
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> spilled_bytes;
    std::optional<std::uint64_t> private_bytes; ///< of a work-item
    std::optional<std::uint64_t> local_bytes;   ///< of a work-group, with the local arguments of a first launch
};

/// A place in the program's own code. What is not known of it is empty.
struct Site {
    std::string function;
    std::string file;
    std::optional<std::uint32_t> line;
    std::string module;                 ///< the file name of the program or library; empty for a script
    std::optional<std::uint64_t> calls; ///< empty unless each call from here was counted
};

/// Describes one of the slowest frames, and the time of a stage that was furthest over its median in that frame.
struct SlowFrame {
    std::uint64_t id = 0;
    std::uint64_t begin_ns = 0; ///< This counts from the begin of the first frame.
    std::uint64_t latency_ns = 0;
    std::string stage;             ///< It is empty if no stage took longer than it usually does.
    Subject part = Subject::other; ///< This says whether that time is the stage's host, device or waiting time.
    std::uint64_t stage_ns = 0;
    std::uint64_t usual_ns = 0; ///< This is the median, or 0 for a stage that most frames do not have.
};

/// Each point is a time in seconds and the value from then on. Times count from the start, or from the first frame.
using Series = std::vector<std::pair<double, double>>;

struct Details {
    Subject subject = Subject::other;
    std::string name; ///< of the kernel, transfer, function, phase, region, stage or rail
    std::string region;
    std::string variant;
    std::string shape;
    std::optional<std::uint64_t> calls; ///< over all samples
    std::optional<std::uint64_t> bytes; ///< over all samples
    std::optional<double> margin;       ///< the true sum is within this of the stated one (95%)
    std::optional<CommandTimes> commands;
    std::optional<SensorWindow> sensor;
    std::optional<std::uint32_t> order;    ///< of a stage in its pipeline
    std::optional<std::uint64_t> deadline; ///< of frames, in ns
    KernelResources resources;
    std::vector<Site> sites; ///< where a kernel or transfer was enqueued, the most used first
    Series series;
    std::vector<SlowFrame> slowest_frames; ///< The latency of frames has these, with the slowest first.
    bool estimated = false;                ///< scaled up or modelled
    bool partial = false;                  ///< a total that lacks something
    bool more_is_better = false;           ///< as for a rate; comparisons and searches go by it
};

} // namespace clgauge
