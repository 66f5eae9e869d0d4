// Lays out the ledger, which the recorder writes as plain records in one block of memory.
//
// `clgauge run` maps a program's block, so it can read all that was collected however the program ends.
#pragma once

#include "record/command.hpp"
#include "record/handle_hash.hpp"
#include "record/progress.hpp"
#include "record/resource_fields.hpp"
#include "record/stack_table.hpp"
#include "record/trail_layout.hpp"

#include <clgauge/detail/sketch.hpp>

#include <algorithm>
#include <atomic>

namespace clgauge::detail::ledger {

/// Refers to a record by its offset from the start of the block. An offset of 0 is null.
template <typename T>
struct Ref {
    std::uint32_t offset = 0;
    explicit operator bool() const { return offset != 0; }
};

struct Text {
    Ref<char> first;
    std::uint32_t size = 0;
};

struct Interval {
    std::uint64_t start;
    std::uint64_t end;
};

/// Says when a device was busy: the recent part as sorted, disjoint intervals, and the part before `horizon` as a sum.
struct Timeline {
    static constexpr std::uint32_t capacity = 16384;

    std::uint64_t placed = 0; ///< This is the sum of the durations of the commands in it.
    std::uint64_t horizon = 0;
    std::uint64_t folded = 0;
    std::uint64_t first_start = 0; ///< The first of the folded intervals started here.
    std::uint64_t skipped = 0;     ///< This many launches that sampling passed over are known to have ended.
    std::uint64_t tail = 0;        ///< They ended at most this long after the last interval.
    std::uint32_t size = 0;
    bool may_overlap = false;                 ///< Several queues feed it, or one that is out of order.
    std::array<Interval, capacity> intervals; // It is not initialised, so it costs no memory until it is used.
};

struct Device {
    Text name, type, vendor, version, driver, platform;
    std::uint32_t ordinal = 0;
    Ref<Timeline> timeline;
    Text pci, uuid;
};

struct Kernel {
    Text name;
    Text options;
    std::uint64_t program = 0; ///< These three are as in `KernelIdentity`.
    std::uint64_t binary = 0;
    PackedResources resources = {};
};

/// This and the next two store a `ModuleFile`, a `StackFrame` and a `Stack`. A `StackId` is a `StoredStack`'s offset.
struct StoredModule {
    Text path, identity;
};

struct StoredFrame {
    std::uint64_t address = 0;
    Ref<StoredModule> module;
};

struct StoredStack {
    Ref<StoredFrame> frames;
    std::uint32_t frame_count = 0;
    Text file, function;
    std::uint32_t line = 0;
};

/// Counts how often a tally's commands were found to come from one stack.
struct StackCount {
    static constexpr std::uint32_t most = 256; ///< A tally has at most so many of these.

    std::uint64_t seen = 0;
    std::uint64_t weight = 0; ///< Those that were seen stand for this many commands.
    StackId stack = StackId::none;
    Ref<StackCount> earlier;
};

/// A Bloom filter of the callers that a tally has had. A new one is worth a stack, however late it comes.
struct Callers {
    std::array<std::uint64_t, 4> words{};

    bool has(std::uint64_t caller) const { return (bits_of(caller) & ~words[word_of(caller)]) == 0; }
    /// Returns whether the caller is new.
    bool add(std::uint64_t caller) {
        const bool is_new = !has(caller);
        words[word_of(caller)] |= bits_of(caller);
        return is_new;
    }

private:
    static std::size_t word_of(std::uint64_t caller) { return caller * golden_ratio >> 62U; }
    static std::uint64_t bits_of(std::uint64_t caller) {
        const std::uint64_t hash = caller * golden_ratio;
        return std::uint64_t{1} << ((hash >> 56U) & 63U) | std::uint64_t{1} << ((hash >> 50U) & 63U);
    }
};

struct Sample {
    static constexpr std::uint64_t pending = UINT64_MAX;

    std::uint64_t sequence = 0; ///< This number orders the commands of all queues.
    std::uint64_t duration = pending;
};

using SampleBlock = std::array<Sample, 32>;
using Octave = std::array<std::uint64_t, Sketch::steps>;

/// Counts the commands of one queue that have the same `TallyKey`.
struct alignas(64) Tally {
    static constexpr std::uint32_t kept = 1024; ///< This many are kept as samples, and the rest go into `octaves`.

    // These are written when a command is enqueued.
    std::uint64_t calls = 0;
    std::uint64_t routine_until = 0; ///< Below this many calls, a launch needs neither a sample nor a stack.
    Callers callers;
    std::uint64_t skipped = 0; ///< Sampling passed over these.
    std::uint64_t bytes = 0;
    std::uint64_t unsized = 0;  ///< The size of these transfers is not known.
    std::uint64_t borrowed = 0; ///< These were timed by an event that the program asked for.
    std::uint64_t flagged = 0;  ///< These had the program's event, timed or not, on a queue that profiles only for us.
    std::uint64_t framed = 0;   ///< These launches were in a frame, so they are timed whatever --sample says.
    std::uint64_t carried = 0;  ///< These were still running at the end, and are counted again in the next ledger.
    FaultCounts refusals{};
    std::uint64_t next_stack = 0; ///< The command that follows this many is the next whose stack is taken.
    std::uint64_t weighed = 0;    ///< The stacks so far stand for this many commands.
    Ref<StackCount> last_stack;

    // These are written when its event is read. All but `faults` and `shared` leave out the kept samples.
    std::uint64_t count = 0;
    std::uint64_t sum = 0;
    std::uint64_t min = UINT64_MAX;
    std::uint64_t max = 0;
    std::uint64_t pivot = 0;
    double squares = 0;         ///< This is the sum of the squared distances from `pivot`.
    std::uint64_t unbinned = 0; ///< For this part of `count` the block had no room in `octaves`.
    Reach reach;
    FaultCounts faults{};
    SharedTimes shared{};
    std::array<Ref<Octave>, 64> octaves{};

    std::array<Ref<SampleBlock>, kept / std::tuple_size_v<SampleBlock>> blocks{};
    std::uint64_t sequence = 0; ///< This is the sequence number of its first command.
    CommandKind kind = CommandKind::kernel;
    bool in_order = true;
    bool has_our_flag = false; ///< The queue profiles only for us.
    bool keeps_flag = false;   ///< The driver cannot switch the queue's profiling off.
    ThreadTag thread{};
    std::uint32_t lane = 0;
    Ref<Kernel> kernel;
    Ref<Device> device;
    Text region;
    Shape shape;
    Ref<Tally> earlier;

    std::uint64_t timed() const { return calls - std::min(calls, skipped); }
};

/// Holds all the stamps of one of the first `limits::logged_launches` launches.
struct Launch {
    Ref<Tally> tally;              ///< It is null once the launch has been carried over to the next ledger.
    std::uint64_t host_before = 0; ///< These two are steady ns around the call that enqueued it.
    std::uint64_t host_after = 0;
    std::uint64_t queued = 0;
    std::uint64_t flushed = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    Fault fault = Fault::unfinished;
    bool measured = false;
};

struct Call {
    std::uint64_t count = 0;
    std::uint64_t ns = 0;
    bool partial = false; ///< Quick calls were left untimed.
};

struct HostTime {
    std::array<Call, function_count> calls{};
    std::array<std::uint64_t, phase_count> phases{};
    Phase phase = Phase::rest;
    std::uint64_t since = 0;
};

/// Counts host time in launches, which come too often to share a lock. Queues are spread over several of these.
struct alignas(64) LaunchTime {
    static constexpr std::array functions{Function::clEnqueueNDRangeKernel, Function::clEnqueueTask,
                                          Function::clEnqueueNativeKernel, Function::clEnqueueCommandBufferKHR};

    std::array<std::atomic<std::uint64_t>, functions.size()> counts{};
    std::array<std::atomic<std::uint64_t>, functions.size()> ns{};
    std::array<std::atomic<std::uint64_t>, phase_count> during{}; ///< It splits `ns` by the phase at the time.
    std::array<std::atomic<bool>, functions.size()> partial{};    ///< Quick calls were left untimed.
};

struct Memory {
    std::uint64_t allocations = 0;
    std::uint64_t allocated = 0;
    std::int64_t live = 0;
    std::int64_t peak = 0;
    std::uint64_t unsized = 0;
};

struct RefusedArgument {
    std::uint32_t index = 0;
    std::int32_t code = 0; ///< It is 0 if no argument was refused.
};

/// Counts the commands that the driver refused, and describes the first.
struct Rejections {
    std::uint64_t count = 0;
    Function function{};
    std::int32_t code = 0;
    std::array<char, 96> kernel{};
    RefusedArgument argument;
};

/// Counts the commands that came through functions which we do not know, and names the first such function.
struct UnknownCommands {
    std::uint64_t count = 0;
    std::array<char, 64> function{};

    void add(const UnknownCommands& later) { *this = {count + later.count, count != 0 ? function : later.function}; }
};

/// These bits say what may have escaped the recorder.
namespace blind_spot {
constexpr std::uint32_t second_library = 1;
constexpr std::uint32_t hooks_bypassed = 2;
constexpr std::uint32_t extension_commands = 4;
constexpr std::uint32_t no_journal = 8;
constexpr std::uint32_t hides_commands = second_library | hooks_bypassed | extension_commands;
} // namespace blind_spot

struct Header {
    static constexpr std::uint64_t current = 0x636c67'0001 + (sizeof(Tally) << 40U);

    std::uint64_t layout = current;
    std::uint64_t process_start = 0; ///< It is in steady ns.
    Text process_name;
    Ref<Progress> progress;
    std::atomic<std::uint32_t> last_tally{0};
    std::atomic<std::uint32_t> last_program{0};
    std::atomic<std::uint32_t> blind_spots{0};
    std::atomic<std::uint64_t> lost{0}; ///< The block had no room for this many commands.
    Rejections rejections;
    std::uint32_t has_opencv = 0;
    UnknownCommands unknown_commands;
    Memory memory;
    alignas(64) std::atomic<std::uint32_t> launch_count{0};
    std::array<Ref<Launch>, limits::logged_launches> launches{};
    alignas(64) HostTime host;
    std::array<LaunchTime, 32> launch_times{};
};

/// Tells the recorder what to do. `clgauge run` shares it with every process, in a file that they map.
struct RecordingSettings {
    std::atomic<std::uint32_t> wants{0};
    std::atomic<std::uint32_t> sample{1};
    std::atomic<bool> profile{true}; ///< Profiling is to be switched on in each new queue.
    std::atomic<std::uint64_t> seed{0};
    std::uint64_t from = 0; ///< Host time counts between `from` and `until`, in steady ns.
    std::uint64_t until = UINT64_MAX;
    std::array<char, 256> frame_kernel{}; ///< The text ends in a 0.

    bool keeps_sources = false; ///< The ledger is to hold each program's code and build log.

    Experiment experiment = Experiment::none;
    bool has_one_queue = false; ///< In an earlier run, each process used one in-order queue and no other.
    std::uint64_t progress_stride = 1;
    std::uint64_t inspection_limit = 0; ///< A process may spend so many ns on hashing and reading back.
};

} // namespace clgauge::detail::ledger
