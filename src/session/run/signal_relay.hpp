// Gives the program of `clgauge run` each signal once, as if it stood in the tool's place.
#pragma once

#include "os/signal_witness.hpp"
#include "os/wakeup.hpp"

#include <atomic>
#include <thread>

namespace clgauge::detail {

/// The program stays in our process group, so the terminal and job control treat it as they would alone. What the group
/// is sent reaches it directly, and only the rest is passed on. That happens in a thread, however busy the tool is.
class SignalRelay {
public:
    /// Blocks the signals in the calling thread; all other threads must block them already. Throws `Error`.
    /// `when_killed` is as for `SignalWitness`.
    explicit SignalRelay(std::function<void()> when_killed);
    ~SignalRelay();

    /// Gives the calling thread, or a forked child, the signals as this process was started with them.
    void restore() const;

    /// Starts to pass signals on, beginning with those that have come so far.
    void start(int program);
    /// The signals stay blocked, so that none cuts the report short.
    void stop();
    /// Returns whether a signal such as Ctrl-C's has come, whatever the program made of it.
    bool was_told_to_end() const { return was_told_to_end_; }

private:
    void serve(SignalWitness& witness);
    void collect(std::vector<SentSignal>& caught);
    void relay(std::vector<SentSignal>& caught, SignalWitness& witness);
    bool program_is_ours() const;
    void follow_stop();

    sigset_t mask_before_{};
    struct sigaction child_action_before_ {};
    Descriptor signals_;
    Wakeup wakeup_;
    std::atomic<int> program_{0};
    std::atomic<bool> is_stopping_{false};
    std::atomic<bool> was_told_to_end_{false};
    bool is_asked_to_pause_ = false;
    std::thread thread_;
};

} // namespace clgauge::detail
