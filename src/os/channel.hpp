// Carries lines of text between a process and its child.
#pragma once

#include "os/descriptor.hpp"

#include <optional>

namespace clgauge::detail {

class Channel {
public:
    /// Throws `Error`.
    static std::pair<Channel, Channel> make_pair();

    /// Sets close-on-exec, so that this process's own children do not inherit the socket.
    explicit Channel(Descriptor socket);

    int descriptor() const { return socket_.number(); }

    /// Returns false if the other side has gone.
    bool send(const std::string& line);

    /// Returns the next line if all of it has come. It never waits.
    std::optional<std::string> take();
    /// Waits for the next line, and returns nothing once the other side has closed.
    std::optional<std::string> wait();

    bool is_closed() const { return closed_; }

private:
    Descriptor socket_;
    std::string received_;
    bool closed_ = false;
};

} // namespace clgauge::detail
