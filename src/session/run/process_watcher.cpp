// Polls the mailbox and a pidfd for each process.
#include "session/run/process_watcher.hpp"

#include "os/signals.hpp"

namespace clgauge::detail {
namespace {

constexpr std::uint64_t poll_interval_ns = 20'000'000;
constexpr std::uint64_t poll_without_pidfd_ns = 2'000'000;
/// A longer gap between two polls means that we were stopped, or starved.
constexpr std::uint64_t longest_gap_ns = 50'000'000;

} // namespace

ProcessWatcher::ProcessWatcher(MeetingPoint& meeting_point, int program, std::uint64_t start)
    : meeting_point_(meeting_point), program_(program), last_poll_(start) {
    watches_.emplace(program, Watch{ProcessWatch{program}, start});
    thread_ = thread_without_signals("clgauge watcher", [this] { watch(); });
}

ProcessWatcher::~ProcessWatcher() {
    {
        const std::lock_guard guard{mutex_};
        is_stopping_ = true;
    }
    has_changed_.ring();
    thread_.join();
}

std::vector<ProcessWatcher::Notification> ProcessWatcher::take() {
    const std::lock_guard guard{mutex_};
    has_notifications_.clear();
    return std::exchange(notifications_, {});
}

void ProcessWatcher::catch_up() {
    const std::lock_guard guard{mutex_};
    poll();
    poll(); // A process's first message may be read only after it has ended.
    has_changed_.ring();
}

void ProcessWatcher::watch() {
    for (std::unique_lock guard{mutex_}; !is_stopping_; guard.lock()) {
        has_changed_.clear();
        poll();
        std::vector<int> descriptors = meeting_point_.mailbox().descriptors();
        descriptors.push_back(has_changed_.descriptor());
        std::uint64_t delay = poll_interval_ns;
        for (const auto& [process, watch] : watches_) {
            descriptors.push_back(watch.handle.descriptor());
            delay = descriptors.back() < 0 ? poll_without_pidfd_ns : delay;
        }
        guard.unlock();
        wait_until_readable(descriptors, steady_ns() + delay);
    }
}

void ProcessWatcher::poll() {
    // Ends are checked before the mailbox, so that no message of an ended process is still on its way.
    const std::uint64_t start = steady_ns();
    std::vector<int> gone;
    for (auto& [process, watch] : watches_) {
        if (watch.handle.has_ended()) {
            gone.push_back(process);
        } else {
            watch.seen_alive = start;
        }
    }
    const std::uint64_t now = steady_ns();
    while (const std::optional<Mailbox::Message> message = meeting_point_.mailbox().take()) {
        admit(*message, now);
    }
    for (const int process : gone) {
        if (watches_.at(process).handle.has_ended()) { // Otherwise a new process has taken the id.
            end(process, now);
        }
    }
    last_poll_ = start;
    if (!notifications_.empty()) {
        has_notifications_.ring();
    }
}

void ProcessWatcher::admit(const Mailbox::Message& message, std::uint64_t now) {
    if (message.number == Roster::journal_message) {
        notifications_.push_back({message.sender, NewJournal{Mapping::of_file(message.file, Mapping::Access::write)}});
        return;
    }
    ProcessWatch handle{message.sender};
    if (const auto known = watches_.find(message.sender);
        known != watches_.end() && known->second.handle.has_ended() && !handle.has_ended()) {
        end(message.sender, now);
    }
    watches_.try_emplace(message.sender, Watch{std::move(handle), last_poll_}).first->second.ticket = message.number;
    notifications_.push_back({message.sender, NewLedger{Mapping::of_file(message.file, Mapping::Access::read), now}});
}

void ProcessWatcher::end(int process, std::uint64_t now) {
    const Watch& watch = watches_.at(process);
    End seen{now, 0};
    // The process's own stamp lacks the time that its drivers take to shut down, so it is only the second choice.
    if (now - watch.seen_alive > longest_gap_ns) {
        Roster& roster = meeting_point_.roster();
        const ExitStamp& stamp = roster.exit_of(watch.ticket.value_or(0));
        const std::uint64_t own = process == program_                   ? roster.program_exit.load()
                                  : watch.ticket == stamp.ticket.load() ? stamp.time.load()
                                                                        : 0;
        seen = own != 0 ? End{std::clamp(own, watch.seen_alive, now), 0} : End{now, now - watch.seen_alive};
    }
    notifications_.push_back({process, seen});
    watches_.erase(process);
    program_ = process == program_ ? 0 : program_;
}

} // namespace clgauge::detail
