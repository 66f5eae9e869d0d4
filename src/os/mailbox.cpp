// Passes file descriptors over Unix sockets, with SCM_RIGHTS.
#include "os/mailbox.hpp"

#include <clgauge/error.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <sys/socket.h>
#include <sys/un.h>

namespace clgauge::detail {
namespace {

std::optional<sockaddr_un> address_of(std::string_view path) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return std::nullopt;
    }
    path.copy(address.sun_path, path.size());
    return address;
}

Descriptor new_socket() {
    return Descriptor{socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
}

/// Holds a message of one number, with room for a descriptor.
struct MessageBuffer {
    MessageBuffer() {
        header.msg_iov = &part;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }

    std::uint32_t number = 0;
    iovec part{&number, sizeof number};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{};
};

/// Returns nothing if the sender has closed the connection without a message.
std::optional<Mailbox::Message> message_from(const Descriptor& connection) {
    MessageBuffer buffer;
    if (recvmsg(connection.number(), &buffer.header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) <= 0) {
        return std::nullopt;
    }
    int file = -1;
    if (cmsghdr* const part = CMSG_FIRSTHDR(&buffer.header); part != nullptr && part->cmsg_type == SCM_RIGHTS) {
        std::memcpy(&file, CMSG_DATA(part), sizeof file);
    }
    ucred sender{};
    socklen_t size = sizeof sender;
    getsockopt(connection.number(), SOL_SOCKET, SO_PEERCRED, &sender, &size);
    return Mailbox::Message{sender.pid, buffer.number, Descriptor{file}};
}

} // namespace

Mailbox::Mailbox(const std::string& path) : socket_(new_socket()) {
    const std::optional<sockaddr_un> address = address_of(path);
    if (!socket_ || !address ||
        bind(socket_.number(), reinterpret_cast<const sockaddr*>(&*address), sizeof *address) != 0 ||
        listen(socket_.number(), INT_MAX) != 0) {
        throw Error{"cannot listen at " + path + ": " + last_os_error() + ". Set TMPDIR to a short, local path."};
    }
}

std::optional<Mailbox::Message> Mailbox::take() {
    // The oldest connections are looked at again after each new one, since its sender may have just filled one.
    for (;;) {
        const auto ready = std::find_if(connections_.begin(), connections_.end(),
                                        [](const Descriptor& connection) { return is_readable(connection.number()); });
        if (ready != connections_.end()) {
            std::optional<Message> message = message_from(*ready);
            connections_.erase(ready);
            if (message) {
                return message;
            }
        } else if (Descriptor accepted{accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC)}) {
            connections_.push_back(std::move(accepted));
        } else {
            return std::nullopt;
        }
    }
}

std::vector<int> Mailbox::descriptors() const {
    std::vector<int> numbers{socket_.number()};
    for (const Descriptor& connection : connections_) {
        numbers.push_back(connection.number());
    }
    return numbers;
}

bool Mailbox::send(const char* path, std::uint32_t number, const Descriptor& file) {
    const std::optional<sockaddr_un> address = address_of(path);
    const Descriptor sender = new_socket();
    if (!address || !sender ||
        connect(sender.number(), reinterpret_cast<const sockaddr*>(&*address), sizeof *address) != 0) {
        return false;
    }
    MessageBuffer buffer;
    buffer.number = number;
    cmsghdr* const part = CMSG_FIRSTHDR(&buffer.header);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    part->cmsg_len = CMSG_LEN(sizeof(int));
    const int enclosed = file.number();
    std::memcpy(CMSG_DATA(part), &enclosed, sizeof enclosed);
    if (!file) {
        buffer.header.msg_controllen = 0;
    }
    return sendmsg(sender.number(), &buffer.header, MSG_NOSIGNAL) > 0;
}

} // namespace clgauge::detail
