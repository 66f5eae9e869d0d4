// Hands file descriptors from any process to one that listens at a path.
#pragma once

#include "os/descriptor.hpp"

#include <optional>

namespace clgauge::detail {

class Mailbox {
public:
    struct Letter {
        int sender = 0; ///< its process id, as the listener knows it
        Descriptor file;
    };

    /// Throws `Error`.
    explicit Mailbox(const std::string& path);

    /// Never waits.
    std::optional<Letter> take();
    int descriptor() const { return socket_.number(); }

    static bool send(const std::string& path, const Descriptor& file);

private:
    Descriptor socket_;
};

} // namespace clgauge::detail
