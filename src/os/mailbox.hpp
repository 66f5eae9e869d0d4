// Hands file descriptors from any process to one that listens at a path. Neither side ever waits.
#pragma once

#include "os/descriptor.hpp"

#include <list>
#include <optional>

namespace clgauge::detail {

/// Each message has its own connection: for a stopped listener the kernel queues thousands, but only ten datagrams.
class Mailbox {
public:
    struct Message {
        int sender = 0; ///< This is the process id as the listener sees it.
        std::uint32_t number = 0;
        Descriptor file;
    };

    /// Throws `Error`.
    explicit Mailbox(const std::string& path);

    /// The messages of one sender come in the order in which they were sent.
    std::optional<Message> take();
    /// One of these descriptors is readable when a message may have come.
    std::vector<int> descriptors() const;

    /// `file` may be empty. Returns false, with errno set, if the mailbox is full or cannot be reached.
    static bool send(const char* path, std::uint32_t number, const Descriptor& file);

private:
    Descriptor socket_;
    std::list<Descriptor> connections_; ///< These still wait for their messages. The oldest is first.
};

} // namespace clgauge::detail
