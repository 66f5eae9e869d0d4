// Keeps the holder of the files in a page that all forks of the program share, and that needs no descriptor.
#include "session/succession.hpp"

#include "os/process_table.hpp"

#include <clgauge/error.hpp>

#include <cerrno>
#include <csignal>
#include <new>
#include <thread>
#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr int no_child = 0;
constexpr int child_yet_to_run = -1;

/// Without /proc, a process that nobody has waited for yet counts as running.
bool is_still_running(int process) {
    return (kill(process, 0) == 0 || errno != ESRCH) && (live_process(process) || !live_process(getpid()));
}

} // namespace

struct Succession::Shared {
    std::atomic<int> holder{getpid()};
    std::atomic<int> holders_session{getsid(0)};
    std::atomic<bool> has_work{false};
    std::atomic<bool> is_ending{false};
    std::atomic<int> newest_child{no_child};
};

Succession::Succession()
    : page_(Mapping::shared_with_forks(sizeof(Shared))),
      shared_(page_ ? new (page_.data()) Shared : throw Error{"cannot map a page of memory: " + last_os_error()}) {}

void Succession::before_fork(bool has_used_opencl) {
    forking_process_ = getpid();
    forker_has_used_opencl_ = has_used_opencl;
    shared_->newest_child = child_yet_to_run;
}

void Succession::after_fork_in_child() {
    parent_ = forking_process_;
    fork_time_ = steady_ns();
    shared_->newest_child = getpid();
}

bool Succession::is_detached() const {
    return getsid(0) != shared_->holders_session;
}

bool Succession::is_orphan() const {
    return getppid() != parent_;
}

bool Succession::may_succeed() const {
    return !forker_has_used_opencl_ || is_detached() || is_orphan();
}

bool Succession::claim() {
    int holder = shared_->holder;
    if (holder == getpid()) {
        return true;
    }
    if (!is_orphan() || is_still_running(holder) || (shared_->has_work && !is_detached()) ||
        !shared_->holder.compare_exchange_strong(holder, getpid())) {
        return false;
    }
    shared_->holders_session = getsid(0);
    shared_->has_work = true; // Only work makes a forked process record.
    return true;
}

bool Succession::claim_at_end() {
    // The holder may have waited until the daemon was ready. A parent between the two leaves right after its fork.
    const std::uint64_t from = is_orphan() || parent_ == shared_->holder ? steady_ns() : fork_time_;
    for (const std::uint64_t deadline = from + 1'000'000'000; !claim();) {
        if (steady_ns() >= deadline || !(is_detached() || (shared_->is_ending && !shared_->has_work))) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
    return true;
}

void Succession::note_ending(bool has_work) {
    shared_->has_work = shared_->has_work || has_work;
    shared_->is_ending = true;
}

bool Succession::has_descendant() const {
    const int child = shared_->newest_child;
    return child == child_yet_to_run || (child != no_child && child != getpid() && is_still_running(child));
}

} // namespace clgauge::detail
