#include "cli/advise/repeated_input.hpp"

#include "os/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

long bytes_waiting_in(const Descriptor& pipe) {
    int count = 0;
    return ioctl(pipe.number(), FIONREAD, &count) == 0 ? count : 0;
}

} // namespace

RepeatedInput::~RepeatedInput() {
    if (thread_.joinable()) {
        stop_.ring();
        thread_.join();
    }
}

void RepeatedInput::start() {
    struct stat status {};
    is_terminal_ = isatty(STDIN_FILENO) == 1;
    if (fstat(STDIN_FILENO, &status) != 0) {
        return;
    }
    if (S_ISREG(status.st_mode) || (S_ISCHR(status.st_mode) && !is_terminal_)) {
        file_ = Descriptor{fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)};
        offset_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
    } else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw Error{"cannot make a pipe: " + last_os_error()};
        }
        of_program_ = Descriptor{ends[0]};
        fcntl(ends[1], F_SETFL, O_NONBLOCK);
        thread_ = thread_without_signals("clgauge input", [this, end = ends[1]] { pass_on(Descriptor{end}); });
    }
}

/// Returns false once the thread is to stop.
bool RepeatedInput::wait_for(int descriptor, short events, int ms) const {
    std::array<pollfd, 2> both{{{descriptor, events, 0}, {stop_.descriptor(), POLLIN, 0}}};
    poll(both.data(), both.size(), ms);
    return both[1].revents == 0;
}

void RepeatedInput::pass_on(Descriptor to_program) {
    std::array<char, 1 << 16> bytes{};
    constexpr std::size_t sample = 4096;
    // The first bytes are only copied, so that a program which reads nothing leaves all to whoever reads next.
    if (!wait_for(STDIN_FILENO, POLLIN, -1)) {
        return;
    }
    ssize_t copied = tee(STDIN_FILENO, to_program.number(), sample, 0);
    if (copied < 0 && (copied = recv(STDIN_FILENO, bytes.data(), sample, MSG_PEEK)) > 0) {
        copied = write(to_program.number(), bytes.data(), static_cast<std::size_t>(copied));
    }
    offered_ = copied;
    while (copied > 0 && bytes_waiting_in(of_program_) == copied) {
        if (!wait_for(-1, 0, 2)) {
            return;
        }
    }
    if (copied > 0 && read(STDIN_FILENO, bytes.data(), static_cast<std::size_t>(copied)) != copied) {
        return;
    }
    was_read_ = copied > 0;
    while (wait_for(STDIN_FILENO, POLLIN, -1)) {
        const ssize_t got = read(STDIN_FILENO, bytes.data(), bytes.size());
        if (got == 0 || (got < 0 && errno != EAGAIN)) {
            return;
        }
        was_read_ = true;
        for (ssize_t sent = 0; sent < got;) {
            if (!wait_for(to_program.number(), POLLOUT, -1)) {
                return;
            }
            sent += std::max<ssize_t>(
                write(to_program.number(), bytes.data() + sent, static_cast<std::size_t>(got - sent)), 0);
        }
    }
}

void RepeatedInput::attach_to_first_run() const {
    if (of_program_) {
        dup2(of_program_.number(), STDIN_FILENO);
    }
}

void RepeatedInput::attach_to_later_run() const {
    if (file_) {
        lseek(file_.number(), offset_, SEEK_SET);
        dup2(file_.number(), STDIN_FILENO);
    }
}

bool RepeatedInput::was_used_up() const {
    return was_read_ || (of_program_ && bytes_waiting_in(of_program_) < offered_);
}

} // namespace clgauge::detail
