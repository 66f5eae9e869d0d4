// Defines the interface that receives single regions, commands and calls. All times are steady ns.
#pragma once

#include "record/command.hpp"

#include <optional>
#include <string>

namespace clgauge::detail {

/// It lives as long as its reader, and `index` is dense, so that a sink can keep what it knows of one in a vector.
struct RegionName {
    std::size_t index = 0;
    std::string path;
};

struct RegionEvent {
    const RegionName* name;
    std::uint32_t thread;
    std::optional<std::uint64_t> frame;
    bool leads_frame; ///< No region around this one is for the same frame.
    bool ends_anywhere;
    std::uint64_t from;
    std::uint64_t to;
};

struct CommandLabel {
    std::size_t index = 0;
    std::string name; ///< This is the kernel's name, or a text such as "[write]".
    CommandKind kind = CommandKind::kernel;
    const RegionName* region = nullptr;
    Shape shape;
    std::string device;
    std::uint32_t queue = 0;
    bool in_order = true;
};

/// Says when a command ran, on the host's clock.
struct Execution {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t duration = 0; ///< It is measured by the device's own clock.
    std::uint64_t error = 0;    ///< `start` and `end` may be off by this much.
};

struct CommandEvent {
    const CommandLabel* label;
    std::uint32_t thread;
    std::optional<std::uint64_t> frame;
    bool was_announced; ///< `Sink::enqueued` has been called for it, if it has a frame.
    std::uint64_t from; ///< `from` and `to` lie around the call that enqueued it.
    std::uint64_t to;
    std::optional<Execution> execution;
    std::optional<Execution> batch = {}; ///< It is set in the first of commands that have a time only together.
    bool blocks = false;                 ///< The call returned only once the command had ended.
    std::optional<std::uint64_t> bytes = {};
    CallOrigin origin = {};
    StackId source = StackId::none; ///< With `call_mark::was_read_back`, the read came from this stack.
};

/// Stands for a timed call that enqueued no command. Such calls are recorded only with a timeline.
struct CallEvent {
    std::optional<Function> function; ///< It is empty for clgauge's own wait for the queues.
    Phase phase;                      ///< It is `building`, `waiting` or `other_calls`.
    std::uint32_t thread;
    std::uint64_t from;
    std::uint64_t to;
    std::optional<std::uint64_t> queue = {}; ///< This is the queue that was flushed or finished.
    /// This is the handle or address that was allocated or released. For a build that worked, a new context or a new
    /// queue, it is a hash of what was asked for.
    std::optional<std::uint64_t> object = {};
    std::optional<std::uint64_t> bytes = {}; ///< This is its size. The call that frees shared memory has none.
    CallOrigin origin = {};
};

/// Events come when they end, and those of different threads come in no particular order.
class Sink {
public:
    virtual ~Sink() = default;
    virtual void region(const RegionEvent& /*event*/) {}
    /// Gives the part inside the measured window of a region that crosses an edge of it.
    virtual void clipped_region(const RegionEvent& /*event*/) {}
    /// Says that the regions which the thread was in when the window ended have all been given.
    virtual void passed_end(std::uint32_t /*thread*/) {}
    virtual void command(const CommandEvent& /*event*/) {}
    virtual void call(const CallEvent& /*event*/) {}
    /// Announces that a command of that frame is to come.
    virtual void enqueued(std::uint64_t /*frame*/) {}
    virtual void thread_named(std::uint32_t /*thread*/, const std::string& /*name*/) {}
    /// Reports how many more events found no room, and how much longer threads have waited for room.
    virtual void overflowed(std::uint64_t /*dropped*/, std::uint64_t /*stalled_ns*/) {}
};

} // namespace clgauge::detail
