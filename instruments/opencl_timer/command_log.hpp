// Gathers the commands of a case's iterations, before they are given keys.
#pragma once

#include "record/activity.hpp"

namespace clgauge::detail {

/// Holds the total time of some commands, with one sample for each iteration.
struct Total {
    Samples samples;
    Sum sum;
    std::uint64_t iterations = 0; ///< It includes those that gave no sample.
    bool partial = false;
    std::optional<double> hidden = 0; ///< Skipped launches can have taken at most this much beyond `sum`.
    std::optional<std::uint64_t> first;
    Samples later; ///< It holds the commands after the first, but only those of the first iteration.
    SiteCounts sites;
};

/// Bounds the time of an iteration in which sampling skipped launches, in ns.
struct SamplingBounds {
    long double ceiling = 0; ///< The total of all commands cannot exceed this.
    double hidden = 0;       ///< The ceiling exceeds the estimate by this much.
};

struct ShapeLog {
    Samples samples;
    Sum sum;
};

struct LaunchLog {
    Samples duration;
    std::array<Samples, 4> stamps;       ///< They are the queued, flushed, start and end stamps.
    std::array<std::uint64_t, 2> zero{}; ///< It counts how often the queued and flushed stamps were 0.
    std::array<std::uint64_t, 2> out_of_order{};
    FaultCounts faults{};
};

class CommandLog {
public:
    using Name = std::tuple<CommandKind, std::string, std::string>; ///< It holds the kind, region and name.
    static constexpr std::size_t launch_key_limit = 1024;

    void add(const Activity& iteration);

    std::uint64_t iterations = 0;
    Total kernels;
    Total transfers;
    Total busy;
    std::map<DeviceDescription, Total> busy_by_device;
    std::map<Name, Total> by_name;
    std::map<Variant, Total> by_variant;
    std::vector<Variant> launch_order;
    std::shared_ptr<const ProgramList> programs;
    std::map<Variant, std::map<Shape, ShapeLog>> by_shape;
    std::map<std::tuple<Variant, Shape, std::uint32_t>, LaunchLog> by_launch;
    /// It holds each device's launch whose QUEUED stamp lies between the closest two readings of the host's clock.
    std::map<DeviceDescription, ledger::Launch> clocks;
    ledger::UnknownCommands unknown_commands;
    std::uint64_t lost = 0;
    bool has_unlogged_launches = false;
    std::vector<std::string> notes;

private:
    void add_totals(const Activity& iteration, bool has_untimed);
    void add_busy(const Activity& iteration, bool has_untimed);
    void add_shapes(const Activity& iteration);
    void add_launches(const Activity& iteration);
    void withdraw_times_of(const DeviceDescription& device);
    void extend(Total& total, Sum sum, bool lacks_commands) const;
    void note(const std::string& text);

    std::optional<SamplingBounds> bounds_; ///< They belong to the iteration that is being added.
    std::set<DeviceDescription> wrong_timers_;
};

} // namespace clgauge::detail
