// Makes this process a subreaper, and finds its live descendants in /proc.
#include "session/run/orphans.hpp"

#include "os/process_table.hpp"
#include "os/steady_time.hpp"

#include <algorithm>
#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

namespace clgauge::detail {

Orphans::Orphans() {
    for (const LiveProcess& process : live_descendants({})) {
        earlier_descendants_.insert(process.id);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Orphans::~Orphans() {
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void Orphans::reap(int program) {
    for (;;) {
        siginfo_t ended{};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == 0 ||
            ended.si_pid == program) {
            return;
        }
        waitpid(ended.si_pid, nullptr, WNOHANG);
    }
}

void Orphans::send_to_all(int signal) const {
    for (const LiveProcess& process : live_descendants(earlier_descendants_)) {
        kill(process.id, signal);
    }
}

std::set<std::string> Orphans::survivors() const {
    // Some descendants end with the program, as Python's resource tracker does, or a job that a script kills as it
    // exits. Those have been woken by now, so only a process that is awake gets a moment to leave.
    const std::uint64_t deadline = steady_ns_after(std::chrono::milliseconds{250});
    const auto is_asleep = [](const LiveProcess& process) { return process.is_asleep; };
    std::vector<LiveProcess> left = live_descendants(earlier_descendants_);
    while (!std::all_of(left.begin(), left.end(), is_asleep) && steady_ns() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
        left = live_descendants(earlier_descendants_);
    }
    std::set<std::string> names;
    for (const LiveProcess& process : left) {
        names.insert(process.name());
    }
    return names;
}

} // namespace clgauge::detail
