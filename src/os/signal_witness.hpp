// Tells a signal that was sent to this process's whole group from one that was sent to it alone.
#pragma once

#include "os/descriptor.hpp"

#include <csignal>
#include <functional>
#include <optional>

namespace clgauge::detail {

struct SentSignal {
    int number = 0;
    int sender = 0; ///< 0 for the kernel
    int code = 0;   ///< such as SI_QUEUE
    sigval value{};

    /// Reads one from a signalfd. Never waits.
    static std::optional<SentSignal> take_from(const Descriptor& signals);
};

/// Linux does not say to whom a signal was addressed. So a second process waits in the group, and tells what it got.
class SignalWitness {
public:
    /// `signals` is a signalfd for signals that the calling thread blocks. If this process is killed, the witness calls
    /// `at_our_death`, which may not allocate or lock, and ends.
    SignalWitness(const Descriptor& signals, const std::function<void()>& at_our_death);
    ~SignalWitness();
    SignalWitness(const SignalWitness&) = delete;
    SignalWitness& operator=(const SignalWitness&) = delete;

    /// Returns what the group has been sent since the last call. Without a witness, that is nothing.
    std::vector<SentSignal> take();

private:
    Descriptor socket_;
    int process_ = -1;
};

} // namespace clgauge::detail
