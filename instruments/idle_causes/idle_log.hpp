// Gives each moment in which no command runs to what the host was doing, in bounded memory.
#pragma once

#include "os/steady_time.hpp"
#include "record/sink.hpp"

#include <array>
#include <vector>

namespace clgauge::detail {

/// When threads do several of these at once, the one listed first counts.
enum class IdleCause : std::uint8_t { building, allocating, transferring, launching, waking, host_code };
inline constexpr std::array idle_cause_names{"building",  "allocating", "transferring",
                                             "launching", "waking",     "host code"};

/// All times are in ns, and still hold what measuring cost. `causes` and `busy` add up to the window's length.
struct IdleTimes {
    using Causes = std::array<std::uint64_t, idle_cause_names.size()>;

    Causes causes{};
    std::uint64_t busy = 0;
    std::uint64_t in_builds_and_waits = 0; ///< Some thread was in one for this long, whatever the device did.
    std::uint64_t late = 0;                ///< Events that came after their time was settled covered this much of it.
    std::uint64_t blind = 0;               ///< For this long, commands from before the window may have been running.
    std::uint64_t stalled = 0;             ///< Threads waited this long for room in the journal.
    std::uint64_t dropped_events = 0;
    /// It has the causes so far at up to 1,024 steady times, which lie closer together where more happened.
    std::vector<std::pair<std::uint64_t, Causes>> progress = {};
};

class IdleLog : public Sink {
public:
    struct Window {
        std::uint64_t from = 0;
        std::uint64_t until = never;
        bool begins_midway = false; ///< The program may have enqueued commands before it.
    };

    /// Nothing says that no older event is to come. So the log holds `held_limit` edges, about six for a launch, and
    /// then settles the older half.
    explicit IdleLog(std::size_t held_limit = 1 << 19) : held_limit_(held_limit) {}

    void set_window(const Window& window) { window_ = window; }

    void command(const CommandEvent& event) override;
    void call(const CallEvent& event) override;
    void overflowed(std::uint64_t dropped, std::uint64_t stalled_ns) override;

    /// Returns the times from the start of the window to `end`, as if no more events were to come.
    IdleTimes times_until(std::uint64_t end) const;

private:
    enum class Span : std::uint8_t {
        kernel_runs,
        transfer_runs,
        queued, ///< A command's call has returned or is blocked, and the command has not started.
        build,
        allocation,
        transfer_call,
        launch_call,
        blocking_transfer_call,
        wait,
    };

    /// Stands for the beginning or the end of a span.
    struct Edge {
        std::uint64_t time;
        Span span;
        bool opens;
    };

    /// Holds how far the log has got, and what was under way then.
    struct Sweep {
        std::uint64_t settled = 0;
        std::array<std::int64_t, index_of(Span::wait) + 1> open{};
        bool has_seen_a_run = false;
        IdleTimes times;
        std::uint64_t advances = 0;
        std::uint64_t advances_a_note = 1;

        bool is_in(Span span) const { return open[index_of(span)] > 0; }
        IdleCause cause(bool kernel_is_next) const;
        void note_progress(std::uint64_t time);
        void advance(std::uint64_t time, const Window& window, bool kernel_is_next);
        /// Settles the time up to the last of the first `count` edges. All the edges must be sorted.
        void pass(const std::vector<Edge>& edges, std::size_t count, const Window& window);
    };

    static void sort(std::vector<Edge>& edges, std::size_t sorted);
    void add(Span span, std::uint64_t from, std::uint64_t to);

    std::size_t held_limit_;
    Window window_;
    std::vector<Edge> held_;
    std::size_t sorted_ = 0; ///< So many of the first edges are in order.
    Sweep sweep_;
};

} // namespace clgauge::detail
