// Holds a stretch of a process's OpenCL work, as it was read out of a ledger.
#pragma once

#include "record/device_description.hpp"
#include "record/history.hpp"
#include "record/kernel_hash.hpp"
#include "record/ledger_layout.hpp"
#include "record/programs.hpp"

#include <clgauge/detail/samples.hpp>

#include <optional>
#include <set>

namespace clgauge::detail {

/// Identifies commands that may share a row: a kernel from one program, or one kind of transfer, on one device.
struct Variant {
    CommandKind kind = CommandKind::kernel;
    std::string region;
    std::string name;
    std::string options;
    std::uint64_t program = 0;
    DeviceDescription device;
    KernelResources resources = {};

    auto fields() const { return std::tie(kind, region, name, options, program, device); }
    friend bool operator<(const Variant& a, const Variant& b) { return a.fields() < b.fields(); }
};

/// Holds a sum of device time, with what it lacks and how sure it is.
struct Sum {
    std::uint64_t calls = 0;
    std::uint64_t measured = 0;
    std::uint64_t bytes = 0;
    std::uint64_t unsized = 0;
    long double ns = 0;
    double variance = 0;
    bool estimated = false;
    bool unbounded = false; ///< There are too few samples to state a variance.
    FaultCounts faults{};
    SharedTimes shared{};
    std::uint64_t skipped = 0;  ///< Sampling passed over this many launches, and `ns` is scaled up for them.
    std::uint64_t unbinned = 0; ///< The time of this many commands is in `ns`, but in no sample or histogram.

    void add(const Sum& other);
    /// Returns the sum as a total of that scope, which adds the time of the batches that lie wholly inside the scope.
    Sum as_total(Scope scope) const;
    std::uint64_t fault_total() const;
};

/// Says where commands were enqueued, as far as the stacks that were taken of them tell.
class SiteCounts {
public:
    struct Count {
        std::uint64_t seen = 0;
        std::uint64_t weight = 0; ///< Those that were seen stand for this many commands.
    };

    void add(const Site& site, Count count);
    void add(const SiteCounts& other);
    /// Returns the most used first. They have `calls` only if every one of the `commands` was seen.
    std::vector<Site> ranked(std::uint64_t commands) const;

private:
    std::map<Site, Count, ByPlace> counts_;
};

/// Holds the commands of one variant and shape.
struct Group {
    std::uint64_t sequence = 0; ///< This is the sequence number of its first command.
    Sum sum;
    std::optional<std::uint64_t> first; ///< This is the first command's time, if it has one.
    Samples later;
    Samples other_firsts; ///< These are the times of the first commands of further processes.
    SiteCounts sites = {};
};

struct LoggedLaunch {
    std::uint32_t number = 0;
    Variant variant;
    Shape shape;
    ledger::Launch stamps;
};

struct Busy {
    std::uint64_t ns = 0;     ///< This is the length of the union of the commands on the timeline.
    std::uint64_t placed = 0; ///< This is the sum of the durations of those commands.
    bool may_overlap = false;
    bool overlaps_unknown = false;         ///< Several processes were added up, or some threads were left out.
    std::optional<std::uint64_t> most = 0; ///< All commands, timed or not, took at most this long.
};

/// Counts what timing has asked of a device's driver, beyond what the program asks itself.
struct EventUse {
    std::uint64_t added = 0;          ///< These events were created only for us.
    std::uint64_t flagged = 0;        ///< These events are the program's, but have stamps only for us.
    std::uint64_t bare = 0;           ///< These launches had no event, on a queue that profiles only for us.
    std::uint64_t read = 0;           ///< We read the stamps of these events, ours or the program's.
    std::uint64_t optional = 0;       ///< --sample could do without this part of `added`.
    std::uint64_t lingering = 0;      ///< This part of `flagged` is on queues whose profiling cannot be switched off.
    std::uint64_t lingering_bare = 0; ///< These are the other commands on such queues.
    double queued = 0;                ///< About this many of `added` and `flagged` found the device still at work.

    void add(const EventUse& other);
};
using EventUses = std::map<DeviceDescription, EventUse>;

/// Returns the device's busy time. Commands that are not on the timeline are taken to overlap as much as those that
/// are. Returns nothing if sampling has hidden the overlap.
std::optional<Sum> busy_sum(const Busy& busy, Sum commands);

struct Activity {
    std::map<std::pair<Variant, Shape>, Group> groups;
    std::map<std::string, Sum> by_region; ///< A region's sum leaves out the commands of its inner regions.
    std::vector<LoggedLaunch> launches;
    std::uint64_t launch_count = 0;
    std::shared_ptr<const History> history;   ///< It is null unless `wants::trail` was set.
    std::shared_ptr<const Progress> progress; ///< It is null outside `clgauge advise`.
    std::map<DeviceDescription, Busy> busy;
    EventUses events;
    std::map<std::uint64_t, std::uint64_t> program_of_binary;
    ProgramBuilds builds;
    std::array<ledger::Call, function_count> calls{};
    std::array<std::uint64_t, phase_count> phases{};
    ledger::Memory memory;
    ledger::Rejections rejections;
    ledger::UnknownCommands unknown_commands;
    std::uint64_t lost = 0;
    std::uint64_t stack_ns = 0; ///< This is the cost of taking a stack for every call, where that was done.
    std::uint32_t blind_spots = 0;
    bool has_opencv = false;
    std::set<std::string> unseen_work; ///< It has a sentence for each cause of commands that no total holds.
    std::uint64_t next_sequence = 0;
    bool several_processes = false;
    bool shares_process = false; ///< Another thread had a `Profiler` of its own meanwhile.

    /// Appends what the same process did next. `memory` is left as it is.
    void append(const Activity& next);

    /// Returns the sum of the parts of the host's time. With several processes, that is the sum of their wall times.
    std::uint64_t wall() const;
    /// Returns whether commands may have run that this activity does not hold.
    bool lacks_commands() const;
    std::map<DeviceDescription, Sum> sums_by_device() const;
    /// Returns nothing if no kernel ran.
    std::optional<KernelHash> kernel_hash() const;
    /// Returns the time of the kernels, or that of the transfers if no kernel was launched.
    double device_time() const;
};

/// Adds up processes that ran side by side.
Activity sum_of_processes(const std::vector<const Activity*>& processes);

} // namespace clgauge::detail
