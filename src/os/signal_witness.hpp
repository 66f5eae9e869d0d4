// Tells a signal that was sent to this process's whole group from one that was sent to it alone.
#pragma once

#include "os/descriptor.hpp"

#include <csignal>
#include <functional>
#include <optional>

namespace clgauge::detail {

struct SentSignal {
    int number = 0;
    int sender = 0; ///< It is 0 if the kernel sent the signal.
    int code = 0;   ///< This is si_code, such as SI_QUEUE.
    sigval value{};

    /// Reads one signal from a signalfd. It never waits.
    static std::optional<SentSignal> take_from(const Descriptor& signals);
};

/// Linux does not say to whom a signal was addressed. So a second process waits in the group, and tells what it got.
class SignalWitness {
public:
    /// `signals` is a signalfd for signals that the calling thread blocks. If this process is killed, the witness calls
    /// `when_killed`, which may not allocate or lock, and ends.
    SignalWitness(const Descriptor& signals, const std::function<void()>& when_killed);
    ~SignalWitness();

    /// Returns what the group has been sent since the last call. Without a witness, that is nothing.
    std::vector<SentSignal> take();

private:
    Descriptor socket_;
    int process_ = -1;
};

} // namespace clgauge::detail
