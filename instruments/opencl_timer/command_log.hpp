// The commands of a case's iterations, gathered before they are given keys.
#pragma once

#include "record/activity.hpp"

#include <set>

namespace clgauge::detail {

/// A sample an iteration.
struct Total {
    Samples samples;
    Sum sum;
    std::uint64_t iterations = 0; ///< with those that gave no sample
    bool partial = false;
    std::optional<double> hidden = 0; ///< the most that launches which were passed over can have taken beyond `sum`
    std::optional<std::uint64_t> first;
    Samples later; ///< single commands, kept while there is one iteration
};

/// What is known of an iteration's launches that sampling passed over, in ns.
struct SamplingBounds {
    long double ceiling = 0; ///< for the total of all commands
    double hidden = 0;       ///< by which that may exceed the estimate
};

struct ShapeLog {
    Samples samples;
    Sum sum;
};

struct LaunchLog {
    Samples duration;
    std::array<Samples, 4> stamps;       ///< queued, flushed, start, end
    std::array<std::uint64_t, 2> zero{}; ///< how often queued and flushed were 0
    std::array<std::uint64_t, 2> out_of_order{};
    FaultCounts faults{};
};

/// Launches whose QUEUED stamp is known to lie between two readings of the host's clock.
struct ClockPairs {
    ledger::Launch earliest;
    ledger::Launch latest;
    ledger::Launch tightest;
};

class CommandLog {
public:
    using Name = std::tuple<CommandKind, std::string, std::string>; ///< kind, region, name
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
    std::map<Variant, std::map<Shape, ShapeLog>> by_shape;
    std::map<std::tuple<Variant, Shape, std::uint32_t>, LaunchLog> by_launch;
    std::map<DeviceDescription, ClockPairs> clocks;
    ledger::UnknownCommands unknown_commands;
    std::uint64_t lost = 0;
    std::vector<std::string> notes;

private:
    void add_totals(const Activity& iteration);
    void add_busy(const Activity& iteration);
    void add_shapes(const Activity& iteration);
    void add_launches(const Activity& iteration);
    void extend(Total& total, Sum sum, bool lacks_commands = false) const;
    void note(const std::string& text);

    std::optional<SamplingBounds> bounds_; ///< of the iteration that is being added
};

} // namespace clgauge::detail
