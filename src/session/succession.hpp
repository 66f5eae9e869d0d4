// Decides which process writes a session's files once the program has forked.
#pragma once

#include "os/mapping.hpp"

#include <atomic>

namespace clgauge::detail {

/// The files belong to one process at a time, at first to the one that made the session. A descendant takes them over
/// when both their holder and its own parent have ended. It replaces measured work only if it has called `setsid`,
/// which tells a daemon from a worker that was left behind.
class Succession {
public:
    /// Throws `Error`.
    Succession();

    // These two are for the handlers of a fork, and neither lock nor allocate.
    void before_fork(bool has_used_opencl);
    void after_fork_in_child();

    /// Returns false for a plain worker of a process that uses the device itself, which is not worth recording.
    bool may_succeed() const;
    /// Returns whether the files are this process's, and takes them if they are free.
    bool claim();
    /// Does the same, but gives a parent that seems to be on its way out a second to end.
    bool claim_at_end();

    /// The holder calls this before it writes.
    void note_ending(bool has_work);
    /// Returns whether the process that was forked last is still there.
    bool has_descendant() const;

private:
    struct Shared;

    bool is_detached() const;
    bool is_orphan() const;

    Mapping page_;
    Shared* shared_;
    std::atomic<int> forking_process_{0};
    std::atomic<bool> forker_has_used_opencl_{false};
    int parent_ = 0;
    std::uint64_t fork_time_ = 0;
};

} // namespace clgauge::detail
