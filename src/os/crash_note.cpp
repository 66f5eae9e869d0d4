#include "os/crash_note.hpp"

#include <array>
#include <csignal>
#include <string_view>
#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr std::array noted_signals{SIGSEGV, SIGABRT, SIGILL};
std::array<struct sigaction, noted_signals.size()> actions_before_note;
std::string_view crash_note_text;

void print_crash_note(int signal, siginfo_t* info, void* /*context*/) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, crash_note_text.data(), crash_note_text.size());
    for (std::size_t i = 0; i < noted_signals.size(); ++i) {
        sigaction(noted_signals[i], &actions_before_note[i], nullptr);
    }
    if (info->si_code <= 0) { // A fault comes again by itself, but a signal that was sent does not.
        static_cast<void>(raise(signal));
    }
}

} // namespace

CrashNote::CrashNote(std::string text) : text_(std::move(text)) {
    crash_note_text = text_;
    struct sigaction action = {};
    action.sa_sigaction = print_crash_note;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t i = 0; i < noted_signals.size(); ++i) {
        sigaction(noted_signals[i], &action, &actions_before_note[i]);
    }
}

CrashNote::~CrashNote() {
    crash_note_text = {};
    for (std::size_t i = 0; i < noted_signals.size(); ++i) {
        // A handler that was installed meanwhile, as by a driver's compiler, stays.
        if (struct sigaction now = {};
            sigaction(noted_signals[i], nullptr, &now) == 0 && now.sa_sigaction == print_crash_note) {
            sigaction(noted_signals[i], &actions_before_note[i], nullptr);
        }
    }
}

} // namespace clgauge::detail
