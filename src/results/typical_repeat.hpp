// Holds what happened in one repeat of a loop.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clgauge::detail {

/// Stands for a command on the device, or for a call on the host.
struct RepeatEvent {
    std::string kind;
    std::string name;          ///< Only a kernel and its launch have one.
    std::uint32_t lane = 0;    ///< This numbers the repeat's queues or threads from 0.
    std::int64_t start_ns = 0; ///< It counts from the start of the repeat, and is negative if it began before that.
    std::uint64_t ns = 0;
    std::string site = {};
};

/// Describes the measured repeat that lasted closest to the median. It starts as the repeat before it ends on the
/// device.
struct TypicalRepeat {
    static constexpr std::size_t most_events = 256; ///< Each of the two lists has at most so many.

    std::uint64_t start_ns = 0; ///< It counts as the loop's start does.
    std::uint64_t ns = 0;
    std::uint64_t shown_ns = 0; ///< The lists are complete for this long, which is less than `ns` if they were cut.
    std::vector<RepeatEvent> commands = {};
    std::vector<RepeatEvent> calls = {}; ///< Only `clgauge advise` records these.
};

} // namespace clgauge::detail
