// The words in which the recorder and its readers speak of commands.
#pragma once

#include "record/functions.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace clgauge::detail {

enum class CommandKind : std::uint8_t { kernel, write, read, copy, fill, map, unmap, migrate };
inline constexpr std::array command_kind_names{"kernel", "write", "read", "copy", "fill", "map", "unmap", "migrate"};

/// Why a command has no time.
enum class Fault : std::uint8_t {
    unfinished,
    aborted,
    unavailable,
    zero_stamp,
    backwards,
    too_long,
    shared_stamps,
    zero_length,
    profiling_refused,
    queue_too_old,
    no_event,
    too_many_in_flight,
};
constexpr std::size_t fault_count = index_of(Fault::too_many_in_flight) + 1;
using FaultCounts = std::array<std::uint64_t, fault_count>;

/// The totals that commands belong to, the narrowest first. Commands that share their stamps have a time only together,
/// which counts in the totals that hold them all.
enum class Scope : std::uint8_t { variant, kernels_or_transfers, device };
struct SharedTime {
    std::uint64_t commands = 0;
    std::uint64_t ns = 0;
};
using SharedTimes = std::array<SharedTime, index_of(Scope::device) + 1>;

/// Stands for a thread that has had a `Profiler` of its own. All other threads are `ThreadTag{}`.
enum class ThreadTag : std::uint32_t {};
[[gnu::tls_model("initial-exec")]] inline thread_local ThreadTag own_thread_tag{};

struct ThreadTags : std::vector<ThreadTag> {
    bool has(ThreadTag tag) const { return std::find(begin(), end(), tag) != end(); }
};

/// What the host is doing. When threads do several at once, the first listed counts.
enum class Phase : std::uint8_t { building, other_calls, waiting, mapped, rest };
inline constexpr std::array phase_names{"building", "other calls", "waiting", "mapped", "rest"};
constexpr std::size_t phase_count = phase_names.size();
constexpr const char* overhead_phase = "overhead"; ///< is taken out of the others once they have been read

/// Work sizes. Those past `dimensions` are 0, and so are the local ones when the driver chooses them.
struct Shape {
    static constexpr std::uint64_t merged = 4; ///< in `dimensions`: stands for all shapes past the limit

    std::uint64_t dimensions = 0;
    std::array<std::uint64_t, 3> global{};
    std::array<std::uint64_t, 3> local{};

    auto fields() const { return std::tie(dimensions, global, local); }
    friend bool operator==(const Shape& a, const Shape& b) { return a.fields() == b.fields(); }
    friend bool operator<(const Shape& a, const Shape& b) { return a.fields() < b.fields(); }
};

/// What the recorder is asked to record.
namespace wants {
constexpr std::uint32_t commands = 1;
constexpr std::uint32_t calls = 2;
constexpr std::uint32_t memory = 4;
constexpr std::uint32_t regions = 8;   ///< in the journal, with the commands of frames
constexpr std::uint32_t timeline = 16; ///< every command in the journal
constexpr std::uint32_t tick = 32; ///< `clgauge run` counts in the bits from here up; each change makes queues collect
} // namespace wants

namespace limits {
constexpr std::uint32_t logged_launches = 256; ///< an iteration
constexpr std::uint32_t shapes = 256;          ///< a kernel
constexpr std::uint32_t regions = 1024;
constexpr std::uint32_t in_flight = 1 << 17; ///< unfinished commands a queue
constexpr std::uint32_t always_timed = 4;    ///< launches of each kernel and shape, whatever --sample says
constexpr std::uint32_t sampled_burst = 4;   ///< launches in a row that --sample times
} // namespace limits

constexpr const char* other_regions = "[other regions]";

} // namespace clgauge::detail
