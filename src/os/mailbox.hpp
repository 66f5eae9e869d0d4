// Hands file descriptors from any process to one that listens at a path. Neither side ever waits.
#pragma once

#include "os/descriptor.hpp"

#include <list>
#include <optional>

namespace clgauge::detail {

/// Each letter has a connection of its own. The kernel keeps thousands of those for a listener that is busy or stopped,
/// but only ten datagrams.
class Mailbox {
public:
    struct Letter {
        int sender = 0; ///< its process id, as the listener knows it
        std::uint32_t number = 0;
        Descriptor file;
    };

    /// Throws `Error`.
    explicit Mailbox(const std::string& path);

    /// The letters of one sender come in the order in which they were sent.
    std::optional<Letter> take();
    /// One of them is readable when a letter may have come.
    std::vector<int> descriptors() const;

    /// `file` may be empty. Returns false, with errno set, if the mailbox is full or cannot be reached.
    static bool send(const char* path, std::uint32_t number, const Descriptor& file);

private:
    Descriptor socket_;
    std::list<Descriptor> connections_; ///< whose letters have not come yet, the oldest first
};

} // namespace clgauge::detail
