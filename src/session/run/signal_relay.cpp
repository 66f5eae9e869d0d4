// Reads signals from a signalfd, and passes on those that the witness did not get too.
#include "session/run/signal_relay.hpp"

#include "os/signals.hpp"
#include "session/run/orphans.hpp"

#include <algorithm>
#include <future>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// A service manager signals the processes of a service one by one, so the witness may get its copy a little later.
constexpr std::chrono::milliseconds time_to_reach_all{10};

bool is_stop_signal(int signal) {
    return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

/// Removes the witness's copy of a signal, if it has one.
bool take_copy(std::vector<SentSignal>& witnessed, const SentSignal& sent) {
    const auto copy = std::find_if(witnessed.begin(), witnessed.end(), [&](const SentSignal& other) {
        return other.number == sent.number && other.sender == sent.sender;
    });
    if (copy == witnessed.end()) {
        return false;
    }
    witnessed.erase(copy);
    return true;
}

} // namespace

SignalRelay::SignalRelay(std::function<void()> when_killed) {
    sigset_t relayed{};
    sigfillset(&relayed);
    sigdelset(&relayed, SIGXCPU); // This signal is about our own CPU time.
    signals_ = Descriptor{signalfd(-1, &relayed, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (!signals_) {
        throw Error{"cannot catch signals: " + last_os_error()};
    }
    pthread_sigmask(SIG_BLOCK, &relayed, &mask_before_);
    const struct sigaction by_default {}; // With SIGCHLD ignored, the program's exit status would be lost.
    sigaction(SIGCHLD, &by_default, &child_action_before_);

    const auto has_witness = std::make_shared<std::promise<void>>();
    const std::future<void> ready = has_witness->get_future();
    thread_ = thread_without_signals("clgauge signals", [this, has_witness, when_killed = std::move(when_killed)] {
        SignalWitness witness{signals_, when_killed};
        has_witness->set_value();
        serve(witness);
    });
    ready.wait();
}

SignalRelay::~SignalRelay() {
    stop();
    while (SentSignal::take_from(signals_)) { // Pending signals were meant for the program, so they are dropped.
    }
    restore();
}

void SignalRelay::restore() const {
    sigaction(SIGCHLD, &child_action_before_, nullptr);
    pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

void SignalRelay::start(int program) {
    program_ = program;
    wakeup_.ring();
}

void SignalRelay::stop() {
    if (!is_stopping_.exchange(true)) {
        wakeup_.ring();
        thread_.join();
    }
}

void SignalRelay::serve(SignalWitness& witness) {
    std::vector<SentSignal> caught;
    while (!is_stopping_) {
        if (caught.empty()) {
            wait_until_readable({wakeup_.descriptor(), program_ != 0 ? signals_.number() : -1}, never);
            wakeup_.clear();
        }
        if (program_ == 0) {
            continue;
        }
        if (collect(caught); !caught.empty()) {
            relay(caught, witness);
        }
        follow_stop();
    }
}

void SignalRelay::collect(std::vector<SentSignal>& caught) {
    while (const std::optional<SentSignal> sent = SentSignal::take_from(signals_)) {
        if (sent->number == SIGCHLD && sent->code > 0) { // The kernel sent it about a child of ours.
            Orphans::reap(program_);
        } else {
            is_asked_to_pause_ = is_stop_signal(sent->number) || (is_asked_to_pause_ && sent->number != SIGCONT);
            was_told_to_end_ =
                was_told_to_end_ || std::count(requests_to_end.begin(), requests_to_end.end(), sent->number) != 0;
            caught.push_back(*sent);
        }
    }
}

/// Leaves in `caught` the signals that came too late for the witness to have reported them.
void SignalRelay::relay(std::vector<SentSignal>& caught, SignalWitness& witness) {
    for (const std::uint64_t until = steady_ns_after(time_to_reach_all); steady_ns() < until; collect(caught)) {
        wait_until_readable({signals_.number()}, until);
    }
    const std::size_t settled = caught.size();
    std::vector<SentSignal> witnessed = witness.take();
    collect(caught);
    // Had the program led the group in our place, making a group of its own would have changed nothing.
    const bool stands_for_our_group = getpgrp() == getpid() && getpgid(program_) == program_;
    std::vector<SentSignal> late;
    for (std::size_t i = 0; i < caught.size() && program_is_ours(); ++i) {
        const SentSignal& sent = caught[i];
        if (take_copy(witnessed, sent)) {
            if (stands_for_our_group) {
                killpg(program_, sent.number);
            }
        } else if (i >= settled) {
            late.push_back(sent);
        } else {
            sent.code == SI_QUEUE ? sigqueue(program_, sent.number, sent.value) : kill(program_, sent.number);
        }
    }
    caught = std::move(late);
}

/// Once the program has been waited for, its id may be another's.
bool SignalRelay::program_is_ours() const {
    siginfo_t state{};
    return waitid(P_PID, static_cast<id_t>(program_), &state, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// A shell sees only us, so after Ctrl-Z we stop if the program does. When only the program was told to stop, we go on:
/// whoever continues it would not continue us.
void SignalRelay::follow_stop() {
    siginfo_t state{};
    if (!is_asked_to_pause_ || waitid(P_PID, static_cast<id_t>(program_), &state, WSTOPPED | WNOHANG | WNOWAIT) != 0 ||
        state.si_pid == 0) {
        return;
    }
    is_asked_to_pause_ = false;
    sigset_t only{};
    sigemptyset(&only);
    sigaddset(&only, state.si_status);
    static_cast<void>(raise(state.si_status));
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    pthread_sigmask(SIG_BLOCK, &only, nullptr);
}

} // namespace clgauge::detail
