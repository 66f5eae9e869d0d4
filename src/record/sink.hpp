// What hears of single regions and commands. Times are steady ns.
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
    bool leads_frame; ///< no region around it is for the same frame
    bool ends_anywhere;
    std::uint64_t from;
    std::uint64_t to;
};

struct CommandLabel {
    std::size_t index = 0;
    std::string name; ///< the kernel's, or such as "[write]"
    CommandKind kind = CommandKind::kernel;
    const RegionName* region = nullptr;
    Shape shape;
    std::string device;
    std::uint32_t queue = 0;
    bool in_order = true;
};

/// A command's run, on the host's clock.
struct Execution {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t duration = 0; ///< by the device's own
    std::uint64_t error = 0;    ///< how far `start` and `end` may be off
};

struct CommandEvent {
    const CommandLabel* label;
    std::uint32_t thread;
    std::optional<std::uint64_t> frame;
    bool was_announced; ///< by `enqueued`
    std::uint64_t from; ///< of the call that enqueued it
    std::uint64_t to;
    std::optional<Execution> execution;
    std::optional<Execution> batch = {}; ///< with the first of several commands that have a time only together
};

/// Events come when they end, and those of unlike threads in no order.
class Sink {
public:
    virtual ~Sink() = default;
    virtual void region(const RegionEvent& /*event*/) {}
    virtual void command(const CommandEvent& /*event*/) {}
    /// A command of that frame is to come.
    virtual void enqueued(std::uint64_t /*frame*/) {}
    virtual void thread_named(std::uint32_t /*thread*/, const std::string& /*name*/) {}
    /// More events found no room, or threads have spent more time waiting for it.
    virtual void overflowed(std::uint64_t /*dropped*/, std::uint64_t /*stalled_ns*/) {}
};

} // namespace clgauge::detail
