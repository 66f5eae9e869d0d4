#include "os/mailbox.hpp"

#include <clgauge/error.hpp>

#include <array>
#include <cerrno>
#include <cstring>
#include <sys/socket.h>
#include <sys/un.h>

namespace clgauge::detail {
namespace {

std::optional<sockaddr_un> address_of(const std::string& path) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return std::nullopt;
    }
    path.copy(address.sun_path, path.size());
    return address;
}

/// A message of one byte, with room for a descriptor and the sender's identity.
struct Envelope {
    Envelope() {
        message.msg_iov = &part;
        message.msg_iovlen = 1;
        message.msg_control = control.data();
        message.msg_controllen = control.size();
    }

    char byte = 0;
    iovec part{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int)) + CMSG_SPACE(sizeof(ucred))> control{};
    msghdr message{};
};

} // namespace

Mailbox::Mailbox(const std::string& path) : socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    const int on = 1;
    const std::optional<sockaddr_un> address = address_of(path);
    if (!socket_ || !address || setsockopt(socket_.number(), SOL_SOCKET, SO_PASSCRED, &on, sizeof on) != 0 ||
        bind(socket_.number(), reinterpret_cast<const sockaddr*>(&*address), sizeof *address) != 0) {
        throw Error{"cannot listen at " + path + ": " + last_os_error() + ". Set TMPDIR to a short, local path."};
    }
}

std::optional<Mailbox::Letter> Mailbox::take() {
    Envelope envelope;
    if (recvmsg(socket_.number(), &envelope.message, MSG_CMSG_CLOEXEC) < 0) {
        return std::nullopt;
    }
    Letter letter;
    for (cmsghdr* part = CMSG_FIRSTHDR(&envelope.message); part != nullptr;
         part = CMSG_NXTHDR(&envelope.message, part)) {
        if (part->cmsg_type == SCM_RIGHTS) {
            int number = -1;
            std::memcpy(&number, CMSG_DATA(part), sizeof number);
            letter.file = Descriptor{number};
        } else if (part->cmsg_type == SCM_CREDENTIALS) {
            ucred sender{};
            std::memcpy(&sender, CMSG_DATA(part), sizeof sender);
            letter.sender = sender.pid;
        }
    }
    return letter;
}

bool Mailbox::send(const std::string& path, const Descriptor& file) {
    std::optional<sockaddr_un> address = address_of(path);
    const Descriptor sender{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    if (!address || !sender) {
        return false;
    }
    Envelope envelope;
    envelope.message.msg_name = &*address;
    envelope.message.msg_namelen = sizeof *address;
    envelope.message.msg_controllen = CMSG_SPACE(sizeof(int));
    cmsghdr* const part = CMSG_FIRSTHDR(&envelope.message);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    part->cmsg_len = CMSG_LEN(sizeof(int));
    const int number = file.number();
    std::memcpy(CMSG_DATA(part), &number, sizeof number);
    ssize_t sent = 0;
    do {
        sent = sendmsg(sender.number(), &envelope.message, MSG_NOSIGNAL);
    } while (sent < 0 && errno == EINTR);
    return sent == 1;
}

} // namespace clgauge::detail
