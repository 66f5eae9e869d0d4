// Forks the witness process, which reports the signals that it gets over a socket.
#include "os/signal_witness.hpp"

#include "os/this_process.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// Under our own name, the witness would also get what `pkill clgauge` sends, and pass that off as the group's.
void take_witness_name(std::size_t command_line_size) {
    constexpr std::string_view name = "signal-witness";
    prctl(PR_SET_NAME, name.data());
    if (command_line_size != 0) {
        std::memset(program_invocation_name, 0, command_line_size);
        name.copy(program_invocation_name, command_line_size - 1);
    }
}

/// Sends on each signal as it comes, and a signal of number 0 after all that came before a question. Returns when the
/// other end of the socket has gone.
void report_signals(const Descriptor& signals, int socket) {
    for (;;) {
        std::array<pollfd, 2> watched{{{socket, POLLIN, 0}, {signals.number(), POLLIN, 0}}};
        poll(watched.data(), watched.size(), -1);
        char question = 0;
        if (watched[0].revents != 0 && read(socket, &question, 1) <= 0) {
            return;
        }
        while (const std::optional<SentSignal> sent = SentSignal::take_from(signals)) {
            send(socket, &*sent, sizeof *sent, MSG_NOSIGNAL);
        }
        if (const SentSignal none; question != 0) {
            send(socket, &none, sizeof none, MSG_NOSIGNAL);
        }
    }
}

} // namespace

std::optional<SentSignal> SentSignal::take_from(const Descriptor& signals) {
    signalfd_siginfo info{};
    if (read(signals.number(), &info, sizeof info) != sizeof info) {
        return std::nullopt;
    }
    SentSignal sent{static_cast<int>(info.ssi_signo), static_cast<int>(info.ssi_pid), info.ssi_code, {}};
    sent.value.sival_ptr = reinterpret_cast<void*>(info.ssi_ptr);
    return sent;
}

SignalWitness::SignalWitness(const Descriptor& signals, const std::function<void()>& when_killed) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return;
    }
    socket_ = Descriptor{ends[0]};
    const Descriptor its_end{ends[1]};
    const std::vector<std::string> command = own_command_line();
    std::size_t command_line_size = 0;
    for (const std::string& word : command) {
        command_line_size += word.size() + 1;
    }
    // The two differ when the dynamic loader was run as a program.
    const bool starts_at_name = !command.empty() && command.front() == program_invocation_name;
    process_ = fork();
    if (process_ == 0) {
        socket_ = {};
        take_witness_name(starts_at_name ? command_line_size : 0);
        report_signals(signals, its_end.number());
        when_killed();
        _exit(0);
    }
}

SignalWitness::~SignalWitness() {
    if (process_ > 0 && waitpid(process_, nullptr, WNOHANG) == 0) {
        kill(process_, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
    }
}

std::vector<SentSignal> SignalWitness::take() {
    std::vector<SentSignal> seen;
    const char question = 1;
    send(socket_.number(), &question, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    const std::uint64_t deadline = steady_ns_after(std::chrono::seconds{1}); // Someone may have stopped the witness.
    for (SentSignal sent; socket_; seen.push_back(sent)) {
        wait_until_readable({socket_.number()}, deadline);
        if (recv(socket_.number(), &sent, sizeof sent, MSG_DONTWAIT) != sizeof sent || sent.number == 0) {
            break;
        }
    }
    return seen;
}

} // namespace clgauge::detail
