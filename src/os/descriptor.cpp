// Wraps close, write and poll.
#include "os/descriptor.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <poll.h>
#include <system_error>
#include <unistd.h>

namespace clgauge::detail {

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        const int error = errno;
        close(number_);
        errno = error;
    }
}

std::string last_os_error() {
    return std::generic_category().message(errno);
}

bool write_all(int descriptor, std::string_view bytes) {
    sigset_t write_signals{};
    sigset_t before{};
    sigemptyset(&write_signals);
    sigaddset(&write_signals, SIGPIPE);
    sigaddset(&write_signals, SIGXFSZ); // A write past `ulimit -f` raises it.
    pthread_sigmask(SIG_BLOCK, &write_signals, &before);
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            pollfd room{descriptor, POLLOUT, 0};
            poll(&room, 1, -1);
        } else if (errno != EINTR) {
            break;
        }
    }
    const int error = errno;
    if (!bytes.empty() && (error == EPIPE || error == EFBIG)) {
        const timespec at_once{};
        sigtimedwait(&write_signals, nullptr, &at_once);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = error;
    return bytes.empty();
}

void wait_until_readable(const std::vector<int>& descriptors, std::uint64_t deadline) {
    std::vector<pollfd> watched;
    watched.reserve(descriptors.size());
    for (const int descriptor : descriptors) {
        watched.push_back({descriptor, POLLIN, 0});
    }
    constexpr std::uint64_t second = 1'000'000'000;
    const std::uint64_t left = deadline - std::min(deadline, steady_ns());
    const timespec timeout{static_cast<time_t>(left / second), static_cast<long>(left % second)};
    ppoll(watched.data(), watched.size(), deadline == never ? nullptr : &timeout, nullptr);
}

bool is_readable(int descriptor) {
    pollfd watched{descriptor, POLLIN, 0};
    return poll(&watched, 1, 0) > 0;
}

} // namespace clgauge::detail
