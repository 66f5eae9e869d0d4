// What a measurement is of, so that nobody has to parse its key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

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
    call,  ///< host time inside one OpenCL function
    phase, ///< a part of the wall time
};

/// Single commands under a total of one iteration, in ns. The first is kept apart, as it often pays for set-up.
struct CommandTimes {
    struct Later {
        double median = 0;
        double p99 = 0;
        double max = 0;
    };

    std::optional<double> first;
    std::optional<Later> later;
};

struct Details {
    Subject subject = Subject::other;
    std::string name; ///< of the kernel, transfer, function or phase
    std::string region;
    std::string variant;
    std::string shape;
    std::optional<std::uint64_t> calls; ///< over all samples
    std::optional<std::uint64_t> bytes; ///< over all samples
    std::optional<double> margin;       ///< the true sum is within this of the stated one (95%)
    std::optional<CommandTimes> commands;
    bool estimated = false; ///< scaled up or modelled
    bool partial = false;   ///< a total that lacks something
};

} // namespace clgauge
