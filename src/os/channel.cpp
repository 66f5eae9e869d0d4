// Sends and receives lines over a Unix stream socket.
#include "os/channel.hpp"

#include <clgauge/error.hpp>

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/socket.h>

namespace clgauge::detail {

std::pair<Channel, Channel> Channel::make_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error{"cannot make a socket pair: " + last_os_error()};
    }
    return {Channel{Descriptor{ends[0]}}, Channel{Descriptor{ends[1]}}};
}

Channel::Channel(Descriptor socket) : socket_(std::move(socket)) {
    fcntl(socket_.number(), F_SETFD, FD_CLOEXEC);
}

bool Channel::send(const std::string& line) {
    return write_all(socket_.number(), line + '\n');
}

std::optional<std::string> Channel::take() {
    std::size_t end = received_.find('\n');
    while (end == std::string::npos && !closed_) {
        std::array<char, 1 << 16> chunk;
        const ssize_t size = recv(socket_.number(), chunk.data(), chunk.size(), MSG_DONTWAIT);
        if (size <= 0) {
            closed_ = size == 0 || (errno != EAGAIN && errno != EINTR);
            break;
        }
        const std::size_t searched = received_.size();
        end = received_.append(chunk.data(), static_cast<std::size_t>(size)).find('\n', searched);
    }
    if (end == std::string::npos) {
        return std::nullopt;
    }
    std::string line = received_.substr(0, end);
    received_.erase(0, end + 1);
    return line;
}

std::optional<std::string> Channel::wait() {
    for (;;) {
        if (std::optional<std::string> line = take(); line || closed_) {
            return line;
        }
        wait_until_readable({socket_.number()}, never);
    }
}

} // namespace clgauge::detail
