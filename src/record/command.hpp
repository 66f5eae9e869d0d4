// Defines the types in which the recorder and its readers describe commands.
#pragma once

#include "record/functions.hpp"
#include "record/stack_table.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace clgauge::detail {

enum class CommandKind : std::uint8_t { kernel, write, read, copy, fill, map, unmap, migrate };
inline constexpr std::array command_kind_names{"kernel", "write", "read", "copy", "fill", "map", "unmap", "migrate"};

/// Says why a command has no time.
enum class Fault : std::uint8_t {
    unfinished,
    aborted,
    unavailable,
    zero_stamp,
    backwards,
    too_long,
    wrong_rate,
    shared_stamps,
    zero_length,
    profiling_refused,
    queue_too_old,
    no_event,
    too_many_in_flight,
};
constexpr std::size_t fault_count = index_of(Fault::too_many_in_flight) + 1;
using FaultCounts = std::array<std::uint64_t, fault_count>;

/// Names the totals that commands belong to, the narrowest first. Commands that share their stamps have a time only
/// together, which counts in the totals that hold them all.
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

/// Says what the host is doing. When threads do several of these at once, the one listed first counts.
enum class Phase : std::uint8_t { building, other_calls, waiting, mapped, rest };
inline constexpr std::array phase_names{"building", "other calls", "waiting", "mapped", "rest"};
constexpr std::size_t phase_count = phase_names.size();
constexpr const char* overhead_phase = "overhead"; ///< This phase is taken out of the others after they are read.

/// Holds work sizes. Those past `dimensions` are 0, and so are the local ones when the driver chooses them.
struct Shape {
    static constexpr std::uint64_t merged = 4; ///< In `dimensions`, this stands for all shapes past `limits::shapes`.

    std::uint64_t dimensions = 0;
    std::array<std::uint64_t, 3> global{};
    std::array<std::uint64_t, 3> local{};

    auto fields() const { return std::tie(dimensions, global, local); }
    friend bool operator==(const Shape& a, const Shape& b) { return a.fields() == b.fields(); }
    friend bool operator<(const Shape& a, const Shape& b) { return a.fields() < b.fields(); }
};

/// Returns the least of 1 KiB, 16 KiB, 256 KiB and so on that holds the bytes. A transfer has this as its one work
/// size.
constexpr std::size_t size_class_of(std::uint64_t bytes) {
    std::size_t bound = 1024;
    while (bound < bytes && bound < SIZE_MAX / 16) {
        bound *= 16;
    }
    return bound;
}

/// These bits say what the recorder is asked to record.
namespace wants {
constexpr std::uint32_t commands = 1;
constexpr std::uint32_t calls = 2;
constexpr std::uint32_t memory = 4;
constexpr std::uint32_t regions = 8;    ///< Regions, and the commands of frames, go into the journal.
constexpr std::uint32_t timeline = 16;  ///< Every command and every timed call goes into the journal.
constexpr std::uint32_t stacks = 32;    ///< A linked recorder takes stacks only for this. A preloaded one always does.
constexpr std::uint32_t trail = 64;     ///< Each queue keeps the order of its commands, in which a loop is found.
constexpr std::uint32_t progress = 128; ///< Commands and timed calls are numbered, and the ledger has a `Progress`.
constexpr std::uint32_t origins = 256;  ///< Each of them takes its stack along into the journal.
constexpr std::uint32_t tick = 512;     ///< `clgauge run` counts from this bit up. Each change makes queues collect.
} // namespace wants

/// These bits say more of one call. They are recorded only with `wants::origins`.
namespace call_mark {
constexpr std::uint8_t follows_stamp_query = 1; ///< The program has read an event's times since its last call.
constexpr std::uint8_t shares_host_memory = 2;  ///< The object was made with CL_MEM_USE_HOST_PTR.
constexpr std::uint8_t copies_host_memory = 4;  ///< The object was made with CL_MEM_COPY_HOST_PTR.
constexpr std::uint8_t is_contiguous = 8;       ///< The transfer is of one range of a buffer.
constexpr std::uint8_t was_inspected = 16;      ///< The upload was hashed, and so may have one of the next two.
constexpr std::uint8_t is_held_already = 32;    ///< The device had these very bytes in that place.
constexpr std::uint8_t was_read_back = 64;      ///< The bytes had come from the device.
constexpr std::uint8_t is_of_source = 128;      ///< The program that was built was made from source code.
} // namespace call_mark

/// These bits of a build's identity stand for its context, and the others for its code, options and devices.
constexpr std::uint64_t context_bits_of_build = 0xffffULL << 48;

/// Says which of a process's calls one was, and where it came from.
struct CallOrigin {
    std::uint32_t number = 0; ///< The first call has 1. It is 0 without `wants::progress`.
    StackId stack = StackId::none;
    std::uint16_t own_time = 0; ///< clgauge took so many `own_time_unit`s of the thread since its last call.
    std::uint8_t marks = 0;

    static constexpr std::uint64_t own_time_unit = 128; ///< It is in ns.
};

namespace limits {
constexpr std::uint32_t logged_launches = 256; ///< This many launches of an iteration keep all their stamps.
constexpr std::uint32_t shapes = 256;          ///< A kernel may have this many shapes.
constexpr std::uint32_t regions = 1024;
constexpr std::uint32_t in_flight = 1 << 17; ///< A queue may have this many unfinished commands.
constexpr std::uint32_t always_timed = 4;  ///< This many launches of each kernel and shape are timed despite --sample.
constexpr std::uint32_t sampled_burst = 4; ///< --sample times this many launches in a row.
} // namespace limits

constexpr const char* other_regions = "[other regions]";
constexpr const char* stray_pop = "[pop with no push]"; ///< A region of no length has this name.

} // namespace clgauge::detail
