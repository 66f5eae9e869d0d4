// Turns signals into something that a loop can wait for.
#pragma once

#include "os/descriptor.hpp"

#include <array>
#include <csignal>
#include <functional>
#include <optional>
#include <thread>

namespace clgauge::detail {

/// These are the signals by which a user ends a program.
inline constexpr std::array requests_to_end{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/// Catches the signals while it lives, except those that the process was started to ignore. Only one may exist.
class SignalCatcher {
public:
    explicit SignalCatcher(const std::vector<int>& signals);
    ~SignalCatcher();

    int descriptor() const { return readable_.number(); }
    std::optional<int> take();

private:
    Descriptor readable_;
    Descriptor writable_;
    std::vector<std::pair<int, struct sigaction>> before_;
};

/// This is thrown when the user ends the run.
struct Interrupted {
    int signal = 0;
};

/// Throws `Interrupted` if any signal but SIGCHLD has been caught.
void throw_if_interrupted(SignalCatcher& signals);

/// Starts a thread that blocks all signals, so that they still go to the program's own threads.
std::thread thread_without_signals(const char* name, std::function<void()> work);

/// Ends this process by the signal, so that its parent sees that, and writes no core file.
[[noreturn]] void exit_by_signal(int signal);

/// Returns a text such as "SIGSEGV (Segmentation fault)".
std::string signal_name(int signal);

} // namespace clgauge::detail
