// Lines of text between a process and its child.
#pragma once

#include "os/descriptor.hpp"

#include <optional>

namespace clgauge::detail {

class Channel {
public:
    /// Throws `Error`.
    static std::pair<Channel, Channel> make_pair();

    /// The descriptor is kept from this process's own children.
    explicit Channel(Descriptor socket);

    int descriptor() const { return socket_.number(); }

    /// False if the other side has gone.
    bool send(const std::string& line);

    /// A whole line if one has come. Never waits.
    std::optional<std::string> take();
    /// Empty once the other side has closed.
    std::optional<std::string> wait();

    bool is_closed() const { return closed_; }

private:
    Descriptor socket_;
    std::string received_;
    bool closed_ = false;
};

} // namespace clgauge::detail
