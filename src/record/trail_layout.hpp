// Lays out a queue's trail in the ledger: a few long excerpts of its commands, in their order.
#pragma once

#include <array>
#include <cstdint>

namespace clgauge::detail::ledger {

struct Step {
    std::uint64_t not_before; ///< The steady clock showed this at some time before the command was enqueued.
    std::uint64_t start;      ///< This is the device's stamp. It is 0 if the command has no time.
    float ns;
    std::uint32_t tally; ///< This is the offset of the command's tally.
};

struct Excerpt {
    static constexpr std::uint32_t capacity = 16384;

    // It leaves the steps uninitialised, so that they cost no memory until they are used.
    Excerpt() {} // NOLINT(modernize-use-equals-default)

    std::uint64_t position = 0; ///< So many commands of the queue came before it.
    std::uint64_t time = 0;     ///< It began at this stamp, or under --sample at this steady time.
    std::uint32_t size = 0;
    bool has_new_tally = false;
    std::array<Step, capacity> steps;
};

struct Trail {
    std::array<std::uint32_t, 8> excerpts{}; ///< These are offsets, the oldest first, and then zeros.
    std::int64_t lag = INT64_MIN;            ///< The steady clock is at least this far ahead of the device's.
    bool is_cut = false;                     ///< The block had no room for an excerpt.
};

/// Says how far into its queue's trail the commands of one tally reach.
struct Reach {
    std::uint64_t commands = 0; ///< The queue had so many commands with the last of them.
    std::uint64_t end = 0;      ///< The last that was timed ended at this stamp.
    std::uint32_t trail = 0;    ///< This is the trail's offset.
};

} // namespace clgauge::detail::ledger
