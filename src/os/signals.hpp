// Turns signals into something that a loop can wait for.
#pragma once

#include "os/descriptor.hpp"

#include <csignal>
#include <functional>
#include <optional>
#include <thread>

namespace clgauge::detail {

/// Catches the signals while it lives, but for those that the process was started to ignore. One at a time.
class SignalCatcher {
public:
    explicit SignalCatcher(const std::vector<int>& signals);
    ~SignalCatcher();
    SignalCatcher(const SignalCatcher&) = delete;
    SignalCatcher& operator=(const SignalCatcher&) = delete;

    int descriptor() const { return readable_.number(); }
    std::optional<int> take();

private:
    Descriptor readable_;
    Descriptor writable_;
    std::vector<std::pair<int, struct sigaction>> before_;
};

/// Thrown when the user ends the run.
struct Interrupted {
    int signal = 0;
};

/// Throws `Interrupted` for any but SIGCHLD.
void heed_signals(SignalCatcher& signals);

/// A thread that takes no signal, so that the program's stay with its own threads.
std::thread quiet_thread(const char* name, std::function<void()> work);

/// Ends this process by the signal, so that its parent sees that, and writes no core file.
[[noreturn]] void die_by(int signal);

/// Such as "SIGSEGV (Segmentation fault)".
std::string signal_name(int signal);

} // namespace clgauge::detail
