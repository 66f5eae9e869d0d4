// Brings this process's own regions and commands to a sink.
#pragma once

#include "opencl/live.hpp"
#include "os/steady_time.hpp"
#include "record/journal_reader.hpp"

#include <condition_variable>
#include <functional>
#include <thread>

namespace clgauge::detail {

/// The sink is called by whichever thread empties the journal, one at a time, and only between `begin` and `end`.
class Subscription {
public:
    /// `wanted` holds bits of `wants`.
    Subscription(JournalReader::Sinks sinks, std::uint32_t wanted, const Settings& settings);
    ~Subscription();
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;

    void begin();
    std::shared_ptr<const Activity> end();

private:
    void leave();

    JournalReader::Sinks sinks_;
    std::unique_ptr<ActivitySource> window_;
    bool marks_frames_;
    bool has_begun_ = false;
};

/// No sink is called while the returned lock is held.
[[nodiscard]] std::unique_lock<std::mutex> hold_sinks();

/// Passes new events to the sinks, and returns how long the next call may wait.
Nanoseconds drain_own_journal();

/// Empties the journal from a thread of its own. Ten times a second it also reads finished commands, and calls `tick`.
class JournalPump {
public:
    explicit JournalPump(std::function<void()> tick = [] {});
    ~JournalPump();
    JournalPump(const JournalPump&) = delete;
    JournalPump& operator=(const JournalPump&) = delete;

private:
    /// A thread that is stuck behind one of the program's is left behind, and keeps this.
    struct Control {
        std::mutex mutex; ///< It is held during `tick`.
        std::condition_variable stop_asked;
        bool is_stopping = false;
    };

    static void run(Control& control, const std::function<void()>& tick);

    std::shared_ptr<Control> control_ = std::make_shared<Control>();
    std::thread thread_;
};

} // namespace clgauge::detail
