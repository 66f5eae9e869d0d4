// A stretch of a process's OpenCL work, read out of a ledger.
#pragma once

#include "record/device_description.hpp"
#include "record/kernel_hash.hpp"
#include "record/ledger_layout.hpp"

#include <clgauge/detail/samples.hpp>

#include <optional>
#include <set>

namespace clgauge::detail {

/// Commands that may share a row: a kernel from one program, or one kind of transfer, on one device.
struct Variant {
    CommandKind kind = CommandKind::kernel;
    std::string region;
    std::string name;
    std::string options;
    std::uint64_t program = 0;
    DeviceDescription device;

    auto fields() const { return std::tie(kind, region, name, options, program, device); }
    friend bool operator<(const Variant& a, const Variant& b) { return a.fields() < b.fields(); }
};

/// A sum of device time, with what it lacks and how sure it is.
struct Sum {
    std::uint64_t calls = 0;
    std::uint64_t measured = 0;
    std::uint64_t bytes = 0;
    std::uint64_t unsized = 0;
    long double ns = 0;
    double variance = 0;
    bool estimated = false;
    bool unbounded = false; ///< too few samples to state a variance
    FaultCounts faults{};
    SharedTimes shared{};
    std::uint64_t skipped = 0;  ///< launches that sampling passed over, and that `ns` is scaled up for
    std::uint64_t unbinned = 0; ///< commands whose time is in `ns`, but in no sample or histogram

    void add(const Sum& other);
    /// Returns it as a total of that scope, which has the time of the batches that lie wholly inside.
    Sum as_total(Scope scope) const;
    std::uint64_t fault_total() const;
};

/// The commands of one variant and shape.
struct Group {
    std::uint64_t sequence = 0; ///< of its first command
    Sum sum;
    std::optional<std::uint64_t> first; ///< the first command's time, if it has one
    Samples later;
    Samples other_firsts; ///< those of further processes
};

struct LoggedLaunch {
    std::uint32_t number = 0;
    Variant variant;
    Shape shape;
    ledger::Launch stamps;
};

struct Busy {
    std::uint64_t ns = 0;     ///< the union of the placed commands
    std::uint64_t placed = 0; ///< their sum
    bool may_overlap = false;
    bool overlaps_unknown = false;         ///< added up from several processes, or picked out from several threads
    std::optional<std::uint64_t> most = 0; ///< that all commands can have taken, with those that were not timed
};

/// What timing has asked of a device's driver, beyond what the program asks itself.
struct EventUse {
    std::uint64_t added = 0;          ///< events that only we wanted
    std::uint64_t flagged = 0;        ///< the program's events that we had stamped
    std::uint64_t bare = 0;           ///< launches with no event on a queue that profiles only for us
    std::uint64_t read = 0;           ///< events of either sort whose stamps we read
    std::uint64_t optional = 0;       ///< of `added`, those that --sample could do without
    std::uint64_t lingering = 0;      ///< of `flagged`, those on a queue that profiles even while we time nothing
    std::uint64_t lingering_bare = 0; ///< the other commands on such a queue
    double queued = 0;                ///< of `added` and `flagged`, about how many found the device still at work

    void add(const EventUse& other);
};
using EventUses = std::map<DeviceDescription, EventUse>;

/// The union of the placed commands is exact. The rest are taken to overlap as much as those did.
/// Empty if sampling has hidden the overlap.
std::optional<Sum> busy_sum(const Busy& busy, Sum commands);

struct Activity {
    std::map<std::pair<Variant, Shape>, Group> groups;
    std::map<std::string, Sum> by_region; ///< kernels and transfers, without those of inner regions
    std::vector<LoggedLaunch> launches;
    std::uint64_t launch_count = 0;
    std::map<DeviceDescription, Busy> busy;
    EventUses events;
    std::map<std::uint64_t, std::uint64_t> program_of_binary;
    std::array<ledger::Call, function_count> calls{};
    std::array<std::uint64_t, phase_count> phases{};
    ledger::Memory memory;
    ledger::Rejections rejections;
    ledger::UnknownCommands unknown_commands;
    std::uint64_t lost = 0;
    std::uint32_t blind_spots = 0;
    std::set<std::string> unseen_work; ///< a sentence for each cause of commands that no total holds
    std::uint64_t next_sequence = 0;
    bool several_processes = false;
    bool shares_process = false; ///< another thread had a `Profiler` of its own meanwhile

    /// Appends what the same process did next, but for its memory.
    void append(const Activity& next);

    std::uint64_t wall() const;
    /// Whether commands of any kernel or kind may have run that it does not hold.
    bool lacks_commands() const;
    /// Returns the sum of each device's commands.
    std::map<DeviceDescription, Sum> sums_by_device() const;
    /// Empty if no kernel ran.
    std::optional<KernelHash> kernel_hash() const;
    /// That of the kernels, or of the transfers if there were only those.
    double device_time() const;
};

/// What processes did side by side.
Activity sum_of_processes(const std::vector<const Activity*>& processes);

} // namespace clgauge::detail
