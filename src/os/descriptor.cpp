// Wraps close, write and poll.
#include "os/descriptor.hpp"

#include "os/thread_sanitizer.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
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

std::optional<FileIdentity> identity_of_file(int descriptor) {
    struct stat status {};
    return fstat(descriptor, &status) == 0 ? std::optional{FileIdentity{status.st_dev, status.st_ino}} : std::nullopt;
}

std::optional<FileIdentity> identity_of_file(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? std::optional{FileIdentity{status.st_dev, status.st_ino}} : std::nullopt;
}

KeptDescriptor::KeptDescriptor(Descriptor opened) : descriptor_(std::move(opened)) {
    if (!descriptor_) {
        return;
    }
    identity_ = identity_of_file(descriptor_.number());
    // The inode is not enough: a perf counter shares its own with every eventfd, and the program may open our device
    // too. So the open file is marked, by naming the signal that it would send anyway.
    if (fcntl(descriptor_.number(), F_GETSIG) == 0) {
        fcntl(descriptor_.number(), F_SETSIG, SIGIO);
    }
    mark_ = fcntl(descriptor_.number(), F_GETSIG);
    fcntl(descriptor_.number(), F_SETFD, FD_CLOEXEC); // A `dup` of the same open file lacks this.
}

KeptDescriptor& KeptDescriptor::operator=(KeptDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(identity_, other.identity_);
    std::swap(mark_, other.mark_);
    return *this;
}

KeptDescriptor::~KeptDescriptor() {
    const int error = errno;
    if (number() < 0) {
        descriptor_.release();
    }
    errno = error;
}

int KeptDescriptor::number() const {
    const int kept = descriptor_.number();
    const bool is_ours = kept >= 0 && identity_of_file(kept) == identity_ && fcntl(kept, F_GETSIG) == mark_ &&
                         fcntl(kept, F_GETFD) == FD_CLOEXEC;
    return is_ours ? kept : -1;
}

void use_private_descriptors() {
    // glibc has close_range only from version 2.34. Its number is the same on every processor.
    constexpr long close_range_call = 436;
    constexpr long unshare_first = 2;
    if (!has_thread_sanitizer()) { // It would take equal numbers in two tables for one descriptor.
        syscall(close_range_call, 3L, long{UINT32_MAX}, unshare_first);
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
