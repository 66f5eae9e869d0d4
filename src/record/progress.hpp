// Lays out how far a process had got at which time. Runs that time no command are compared by that.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

namespace clgauge::detail {

/// Says what a run of `clgauge advise` is for.
enum class Experiment : std::uint8_t {
    none,
    timeline,   ///< Every command is timed, and every call has its stack.
    inspection, ///< Transfers are also hashed, so the times are of no use.
    plain,      ///< Calls are only counted, as they are in the next two.
    buffer_pool,
    program_cache,
};

namespace ledger {

struct Progress {
    std::atomic<std::uint64_t> calls{0}; ///< It counts commands too.
    std::atomic<std::uint64_t> commands{0};
    std::atomic<std::uint64_t> end_of_work{0}; ///< The last command, wait or build returned at this steady time.
    std::atomic<std::uint64_t> stack_ns{0};    ///< Taking the stacks of all calls cost this much.
    std::atomic<std::uint64_t> served{0};      ///< A pool or a cache answered so many calls.
    std::atomic<std::uint64_t> first_served{0};
    std::uint64_t stride = 1;
    std::array<std::uint64_t, 2048> times{}; ///< Entry `i` is the steady time at which call `i * stride + 1` began.
};

} // namespace ledger

/// Its members are as in `ledger::Progress`. No entry of `times` is after `end_of_work`.
struct Progress {
    std::uint64_t calls = 0;
    std::uint64_t commands = 0;
    std::uint64_t end_of_work = 0;
    std::uint64_t stack_ns = 0;
    std::uint64_t served = 0;
    std::uint64_t first_served = 0;
    std::uint64_t stride = 1;
    std::vector<std::uint64_t> times;
};

} // namespace clgauge::detail
