// Starts a program, and learns how it ended.
#pragma once

#include "os/descriptor.hpp"

#include <clgauge/error.hpp>

#include <functional>
#include <map>
#include <optional>

namespace clgauge::detail {

struct ExitStatus {
    int code = 0;
    int signal = 0;
    Nanoseconds cpu_time{}; ///< This includes the time of the children that it waited for.

    bool is_clean() const { return code == 0 && signal == 0; }
    /// Returns a phrase such as "exited with code 3".
    std::string describe() const;
};

class ChildProcess {
public:
    struct Launch {
        std::string program;                            ///< A name without '/' is looked up in PATH.
        std::vector<std::string> arguments;             ///< The program's name comes first.
        std::map<std::string, std::string> environment; ///< These variables are set on top of our own.
        int inherited = -1;                             ///< This descriptor stays open in the child.
        bool stdout_to_stderr = false;
        int output = -1;        ///< This descriptor takes the child's stdout and stderr, and stdin is then empty.
        bool own_group = false; ///< With its own process group, our signals also reach the child's children.
        /// An independent child gets our own parent-death signal, which is usually none, so it may outlive us.
        bool is_independent = false;
        std::function<void()> before_exec = {}; ///< It runs in the child, where it may not allocate or lock.
    };

    /// Unless it is independent, the child is killed if this process dies. Throws `Error`.
    explicit ChildProcess(const Launch& launch);
    /// Kills the child if it still runs, unless it is independent.
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    int id() const { return id_; }
    void send(int signal) const;

    /// Returns nothing while the child runs. It never waits.
    const std::optional<ExitStatus>& ending();
    /// Gives up waiting after a while, as a process that is stuck in a driver cannot be killed.
    void kill();

private:
    int id_ = -1;
    bool has_group_;
    bool is_independent_;
    std::optional<ExitStatus> ending_;
};

/// Tells when any process ends, a child or not.
class ProcessWatch {
public:
    explicit ProcessWatch(int id);

    /// The descriptor is readable once the process has ended. Before Linux 5.3 it is negative: poll `has_ended` then.
    int descriptor() const { return handle_.number(); }
    bool has_ended() const;

private:
    int id_;
    Descriptor handle_;
};

} // namespace clgauge::detail
