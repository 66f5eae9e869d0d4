// Stands in for `sigaction` and `signal`, since programs decide by the old action whether to handle, chain or die.
#include "os/default_action.hpp"

#include "os/libraries.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <pthread.h>
#include <unistd.h>

using ClgaugePlainHandler = void (*)(int);

// A sanitizer that is linked into the program has to hear of every handler.
extern "C" [[gnu::weak]] int __interceptor_sigaction(int, const struct sigaction*, struct sigaction*);
extern "C" [[gnu::weak]] ClgaugePlainHandler __interceptor_signal(int, ClgaugePlainHandler);

namespace clgauge::detail {
namespace {

constexpr std::array ending_signals{SIGTERM, SIGINT, SIGHUP};

std::atomic<SignalHandler> replacing_handler{nullptr};
std::atomic<int> replacing_process{0}; ///< A child of vfork inherits the handler, but must act as by default.

template <typename Function>
Function* next_definition(std::atomic<Function*>& found, Function* of_sanitizer, const char* name) {
    if (found == nullptr) {
        found = of_sanitizer != nullptr ? of_sanitizer : reinterpret_cast<Function*>(next_symbol(name));
    }
    return found;
}

auto* real_sigaction() {
    static std::atomic<decltype(&__interceptor_sigaction)> found{nullptr};
    return next_definition(found, &__interceptor_sigaction, "sigaction");
}

auto* real_signal() {
    static std::atomic<decltype(&__interceptor_signal)> found{nullptr};
    return next_definition(found, &__interceptor_signal, "signal");
}

// Nothing may be looked up later, in a signal handler or after a fork.
[[gnu::constructor(101)]] void find_signal_functions() {
    real_sigaction();
    real_signal();
}

struct sigaction action_of(int signal) {
    struct sigaction action {};
    real_sigaction()(signal, nullptr, &action);
    return action;
}

void in_place_of_default(int signal, siginfo_t* origin, void* context) {
    const int error = errno;
    // Code that got past our `sigaction` may chain to this from its own handler, and would not have called SIG_DFL.
    if (action_of(signal).sa_sigaction == in_place_of_default) {
        if (replacing_process != getpid()) {
            take_default_action(signal);
        }
        replacing_handler.load()(signal, origin, context);
    }
    errno = error;
}

struct sigaction replacing_action() {
    struct sigaction action {};
    action.sa_sigaction = in_place_of_default;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigfillset(&action.sa_mask);
    return action;
}

bool replaces_default_of(int signal) {
    return replacing_process != 0 && replacing_process == getpid() &&
           std::find(ending_signals.begin(), ending_signals.end(), signal) != ending_signals.end();
}

void set_default_action(int signal) {
    const struct sigaction by_default {};
    real_sigaction()(signal, &by_default, nullptr);
}

int disguised_sigaction(int signal, const struct sigaction* action, struct sigaction* before) {
    const struct sigaction ours = replacing_action();
    const bool is_replaced = action != nullptr && action->sa_handler == SIG_DFL && replaces_default_of(signal);
    const int status = real_sigaction()(signal, is_replaced ? &ours : action, before);
    if (status == 0 && before != nullptr && before->sa_sigaction == in_place_of_default) {
        *before = {};
    }
    return status;
}

ClgaugePlainHandler disguised_signal(int signal, ClgaugePlainHandler handler) {
    struct sigaction before {};
    if (handler == SIG_DFL && replaces_default_of(signal)) {
        const struct sigaction by_default {};
        return disguised_sigaction(signal, &by_default, &before) == 0 ? before.sa_handler : SIG_ERR;
    }
    const ClgaugePlainHandler old = real_signal()(signal, handler);
    return reinterpret_cast<Address>(old) == reinterpret_cast<Address>(in_place_of_default) ? SIG_DFL : old;
}

} // namespace

void replace_default_actions(SignalHandler handler) {
    if (getpid() == 1) {
        return; // The kernel drops these signals for a container's first process, unless it has a handler.
    }
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, restore_default_actions);
    replacing_handler = handler;
    replacing_process = getpid();
    const struct sigaction ours = replacing_action();
    for (const int signal : ending_signals) {
        if (action_of(signal).sa_handler == SIG_DFL) {
            real_sigaction()(signal, &ours, nullptr);
        }
    }
}

void restore_default_actions() {
    replacing_process = 0;
    for (const int signal : ending_signals) {
        if (action_of(signal).sa_sigaction == in_place_of_default) {
            set_default_action(signal);
        }
    }
}

void take_default_action(int signal) {
    set_default_action(signal);
    sigset_t only{};
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    static_cast<void>(raise(signal));
    _exit(128 + signal);
}

} // namespace clgauge::detail

// These are weak, so that a program may have its own.
extern "C" [[gnu::weak, gnu::visibility("default")]] int sigaction(int number, const struct sigaction* action,
                                                                   struct sigaction* before) noexcept {
    return clgauge::detail::disguised_sigaction(number, action, before);
}

extern "C" [[gnu::weak, gnu::visibility("default")]] ClgaugePlainHandler signal(int number,
                                                                                ClgaugePlainHandler handler) noexcept {
    return clgauge::detail::disguised_signal(number, handler);
}
