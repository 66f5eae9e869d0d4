// Starts a program, and learns how it ended.
#pragma once

#include "os/descriptor.hpp"

#include <clgauge/error.hpp>

#include <functional>
#include <map>
#include <optional>

namespace clgauge::detail {

struct Ending {
    int code = 0;
    int signal = 0;
    Nanoseconds cpu_time{}; ///< with that of the children which it waited for

    bool is_clean() const { return code == 0 && signal == 0; }
    /// Such as "exited with code 3".
    std::string describe() const;
};

class ChildProcess {
public:
    struct Launch {
        std::string program;                            ///< looked for in PATH if it has no '/'
        std::vector<std::string> arguments;             ///< with the program's name first
        std::map<std::string, std::string> environment; ///< on top of ours
        int inherited = -1;                             ///< a descriptor to keep open in it
        bool stdout_to_stderr = false;
        int output = -1;        ///< takes its stdout and stderr; its stdin is then empty
        bool own_group = false; ///< signals then reach what it has started too
        /// It meets the death of this process as it would meet that of our parent, which mostly means that it goes on.
        bool is_independent = false;
        std::function<void()> before_exec = {}; ///< runs in the child, where it may not allocate or lock
    };

    /// Unless it is independent, the child is killed if this process dies. Throws `Error`.
    explicit ChildProcess(const Launch& launch);
    /// Kills it if it still runs, unless it is independent.
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    int id() const { return id_; }
    void send(int signal) const;

    /// Never waits.
    const std::optional<Ending>& ending();
    /// Gives up waiting after a while, as a process that is stuck in a driver cannot be killed.
    void kill();

private:
    int id_ = -1;
    bool has_group_;
    bool is_independent_;
    std::optional<Ending> ending_;
};

/// Tells when any process ends, a child or not.
class ProcessWatch {
public:
    explicit ProcessWatch(int id);

    /// Readable once it has ended. Negative before Linux 5.3, where one has to keep asking.
    int descriptor() const { return handle_.number(); }
    bool has_ended() const;

private:
    int id_;
    Descriptor handle_;
};

} // namespace clgauge::detail
