// Holds up `exit`, `quick_exit` and a deadly SIGTERM, SIGINT or SIGHUP until the sessions have written their files.
#pragma once

#include "os/child_process.hpp"

#include <memory>

namespace clgauge::detail {

class EndListener {
public:
    EndListener() = default;
    EndListener(const EndListener&) = delete;
    EndListener& operator=(const EndListener&) = delete;
    virtual ~EndListener() = default;

    /// It is called from a thread of ours, while the thread that ends the program waits for some seconds at most.
    /// That thread may have been interrupted anywhere, and the others go on.
    virtual void program_ends(const ExitStatus& ending) noexcept = 0;
};

void listen_for_end(std::shared_ptr<EndListener> listener);

/// Removes the listener and calls `finish`, never at the same time as `program_ends`. If that is stuck, it does
/// neither. It does not return once a signal has doomed the process.
void stop_listening_for_end(const EndListener& listener, const std::function<void()>& finish);

} // namespace clgauge::detail
