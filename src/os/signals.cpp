// Catches signals into a pipe, blocks them in our own threads, and names them.
#include "os/signals.hpp"

#include "os/default_action.hpp"

#include <clgauge/error.hpp>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <map>
#include <sys/resource.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::atomic<int> pipe_input{-1};

void on_signal(int signal) {
    const int error = errno;
    [[maybe_unused]] const ssize_t written = write(pipe_input, &signal, sizeof signal);
    errno = error;
}

} // namespace

SignalCatcher::SignalCatcher(const std::vector<int>& signals) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
        throw Error{"cannot make a pipe: " + last_os_error()};
    }
    readable_ = Descriptor{ends[0]};
    writable_ = Descriptor{ends[1]};
    pipe_input = ends[1];
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    for (const int signal : signals) {
        struct sigaction before {};
        sigaction(signal, nullptr, &before);
        // With SIGCHLD ignored, a child's exit status would be lost.
        if (before.sa_handler != SIG_IGN || signal == SIGCHLD) {
            sigaction(signal, &action, nullptr);
            before_.emplace_back(signal, before);
        }
    }
}

SignalCatcher::~SignalCatcher() {
    for (const auto& [signal, action] : before_) {
        sigaction(signal, &action, nullptr);
    }
    pipe_input = -1;
}

std::optional<int> SignalCatcher::take() {
    int signal = 0;
    return read(readable_.number(), &signal, sizeof signal) == sizeof signal ? std::optional{signal} : std::nullopt;
}

void throw_if_interrupted(SignalCatcher& signals) {
    while (const std::optional<int> caught = signals.take()) {
        if (*caught != SIGCHLD) {
            throw Interrupted{*caught};
        }
    }
}

std::thread thread_without_signals(const char* name, std::function<void()> work) {
    sigset_t all{};
    sigset_t before{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::thread thread{std::move(work)};
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_setname_np(thread.native_handle(), name);
    return thread;
}

void exit_by_signal(int signal) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    take_default_action(signal);
}

std::string signal_name(int signal) {
    const std::map<int, std::string> names{{SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},   {SIGQUIT, "SIGQUIT"},
                                           {SIGILL, "SIGILL"},   {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"},
                                           {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"},
                                           {SIGSEGV, "SIGSEGV"}, {SIGPIPE, "SIGPIPE"}, {SIGTERM, "SIGTERM"}};
    const std::string name = names.count(signal) != 0 ? names.at(signal) : fmt::format("signal {}", signal);
    return fmt::format("{} ({})", name, strsignal(signal));
}

} // namespace clgauge::detail
