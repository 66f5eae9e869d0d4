// Lays out the journal, which has the single events that frames and timelines need, in a ring for each thread.
//
// `clgauge run` maps a program's block and empties the rings, so what was written survives however the program ends.
#pragma once

#include "record/command.hpp"

#include <algorithm>
#include <atomic>

namespace clgauge::detail::journal {

enum class Kind : std::uint8_t {
    region,
    command,  ///< Its stamps are in the next slot.
    enqueued, ///< A frame has one more command to wait for.
    inputs,   ///< The run of inputs with the number `from` belongs to `frame`.
    thread,   ///< The thread's name is in the bytes of `from` and `to`.
    clipped,  ///< This part of a region lies inside the measured window.
    passed,   ///< The thread has passed the end of the window, and has written the regions that were open then.
    call,     ///< A call that enqueued no command has returned. `name` is its `Function`, or `function_count` for none.
};

namespace flag {
constexpr std::uint8_t leads_frame = 1; ///< No region around this one is for the same frame.
constexpr std::uint8_t ends_anywhere = 2;
constexpr std::uint8_t is_input = 4;    ///< `frame` holds the number of the input's run, as its frame is not known yet.
constexpr std::uint8_t leads_batch = 8; ///< The stamps are those of several commands, none of which has its own.
constexpr std::uint8_t blocks = 16;     ///< The call waits for the device.
constexpr std::uint8_t builds = 32;
constexpr std::uint8_t has_operands = 64; ///< One more slot follows, after the stamps if there are any.
} // namespace flag

struct Event {
    Kind kind = Kind::region;
    std::uint8_t flags = 0;
    std::uint16_t name = 0; ///< This is an index into the block's regions, or into its labels.
    std::uint32_t thread = 0;
    std::uint64_t frame = 0;
    std::uint64_t from = 0; ///< `from` and `to` are steady ns around the region or the call.
    std::uint64_t to = 0;
};

/// All are 0 for a command that has no time.
struct Stamps {
    std::uint64_t queued = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t seen = 0; ///< The command had ended by this time, in steady ns.
};

/// Says what a call or a command worked on. A launch needs none, and so takes a slot less.
struct Operands {
    static constexpr std::uint64_t none = UINT64_MAX;
    static constexpr std::uint32_t no_queue = UINT32_MAX;

    std::uint64_t bytes = none;
    std::uint64_t object = none; ///< It is as in `CallEvent`. For a command, it is `CommandEvent::source`.
    std::uint32_t queue = no_queue;
    CallOrigin origin = {};

    bool empty() const { return (bytes & object) == none && queue == no_queue && origin.number == 0; }
};

union Slot {
    Event event;
    Stamps stamps;
    Operands operands;
};
static_assert(sizeof(Slot) == sizeof(Event));
constexpr std::size_t most_slots_an_event = 3;

struct alignas(8) Text {
    std::uint32_t offset;
    std::uint32_t size;
};

/// Holds what the commands of one kernel or kind, shape and region share on one queue.
struct Label {
    Text name;
    Text device;
    Shape shape;
    std::uint32_t device_ordinal;
    std::uint32_t queue;
    std::uint16_t region;
    CommandKind kind;
    bool has_region;
    bool in_order;
};

struct Cursor {
    alignas(64) std::atomic<std::uint64_t> written;
    alignas(64) std::atomic<std::uint64_t> read;
};

constexpr std::size_t ring_count = 256;
constexpr std::size_t ring_size = 1 << 15;
constexpr std::size_t name_count = 1 << 16;

using Ring = std::array<Slot, ring_size>;

/// A new block is all zeros, and is never constructed, so that it costs memory only where it is used. Where address
/// space is short, it ends before its last rings.
struct Block {
    static constexpr std::uint64_t current = 0x636c67'0103 + (sizeof(Label) << 40U);

    std::uint64_t layout;
    std::atomic<std::uint32_t> rings_used;
    std::atomic<std::uint64_t> dropped;
    std::atomic<std::uint64_t> stalled_ns; ///< Threads spent this long waiting for room.
    std::array<Cursor, ring_count> cursors;
    std::array<std::atomic<Text>, name_count> regions;
    std::array<Label, name_count> labels; ///< Entry 0, here and in `regions`, stands for all that found no room.
    std::array<char, 4 << 20> text;
    alignas(4096) std::array<Ring, ring_count> rings;
};

constexpr std::size_t size_without_rings = sizeof(Block) - sizeof(Block::rings);

constexpr std::size_t rings_in(std::size_t size) {
    return std::min(ring_count, (size - std::min(size, size_without_rings)) / sizeof(Ring));
}

} // namespace clgauge::detail::journal
