#include "session/run/process_watcher.hpp"

#include "os/signals.hpp"

namespace clgauge::detail {
namespace {

constexpr std::uint64_t look_every_ns = 20'000'000;
constexpr std::uint64_t look_without_handle_ns = 2'000'000;
/// A longer gap between two looks means that we were stopped, or starved.
constexpr std::uint64_t longest_gap_ns = 50'000'000;

} // namespace

ProcessWatcher::ProcessWatcher(MeetingPoint& meeting_point, int program, std::uint64_t start)
    : meeting_point_(meeting_point), program_(program), last_look_(start) {
    watches_.emplace(program, Watch{ProcessWatch{program}, start});
    thread_ = quiet_thread("clgauge watcher", [this] { watch(); });
}

ProcessWatcher::~ProcessWatcher() {
    {
        const std::lock_guard guard{mutex_};
        is_stopping_ = true;
    }
    has_changed_.ring();
    thread_.join();
}

std::vector<ProcessWatcher::News> ProcessWatcher::take() {
    const std::lock_guard guard{mutex_};
    has_news_.clear();
    return std::exchange(news_, {});
}

void ProcessWatcher::catch_up() {
    const std::lock_guard guard{mutex_};
    look();
    look(); // a process may be heard of only after its end
    has_changed_.ring();
}

void ProcessWatcher::watch() {
    for (std::unique_lock guard{mutex_}; !is_stopping_; guard.lock()) {
        has_changed_.clear();
        look();
        std::vector<int> descriptors = meeting_point_.mailbox().descriptors();
        descriptors.push_back(has_changed_.descriptor());
        std::uint64_t rest = look_every_ns;
        for (const auto& [process, watch] : watches_) {
            descriptors.push_back(watch.handle.descriptor());
            rest = descriptors.back() < 0 ? look_without_handle_ns : rest;
        }
        guard.unlock();
        wait_until_readable(descriptors, steady_ns() + rest);
    }
}

void ProcessWatcher::look() {
    // Before the letters, so that none of a process that has ended is still on its way.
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
    while (const std::optional<Mailbox::Letter> letter = meeting_point_.mailbox().take()) {
        admit(*letter, now);
    }
    for (const int process : gone) {
        if (watches_.at(process).handle.has_ended()) { // or else a new process has its id
            end(process, now);
        }
    }
    last_look_ = start;
    if (!news_.empty()) {
        has_news_.ring();
    }
}

void ProcessWatcher::admit(const Mailbox::Letter& letter, std::uint64_t now) {
    if (letter.number == Roster::journal_letter) {
        news_.push_back({letter.sender, NewJournal{Mapping::of_file(letter.file, Mapping::Access::write)}});
        return;
    }
    ProcessWatch handle{letter.sender};
    if (const auto known = watches_.find(letter.sender);
        known != watches_.end() && known->second.handle.has_ended() && !handle.has_ended()) {
        end(letter.sender, now);
    }
    watches_.try_emplace(letter.sender, Watch{std::move(handle), last_look_}).first->second.ticket = letter.number;
    news_.push_back({letter.sender, NewLedger{Mapping::of_file(letter.file, Mapping::Access::read), now}});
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
    news_.push_back({process, seen});
    watches_.erase(process);
    program_ = process == program_ ? 0 : program_;
}

} // namespace clgauge::detail
