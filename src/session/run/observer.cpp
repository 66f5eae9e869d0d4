// Turns the watcher's notifications into a recording for each process.
#include "session/run/observer.hpp"

#include "record/ledger_reader.hpp"

namespace clgauge::detail {

Observer::Observer(MeetingPoint& meeting_point, int program, std::uint64_t start, Settings settings, TraceFile* trace,
                   bool explains_idle_time)
    : settings_(std::move(settings)), trace_(trace), explains_idle_time_(explains_idle_time),
      recording_settings_(meeting_point.roster().settings), program_(program), program_start_(start),
      watcher_(meeting_point, program, start) {}

Observer::Position Observer::find_running(int process) {
    return std::find_if(running_.begin(), running_.end(),
                        [&](const Watched& each) { return each.recording.process == process; });
}

bool Observer::began_before_window(const Recording& recording) const {
    return recording_settings_.from > std::max(recording.start, program_start_);
}

void Observer::handle(int sender, ProcessWatcher::NewJournal& journal) {
    const auto process = find_running(sender);
    if (process == running_.end()) {
        return;
    }
    if (journal.block && journal::rings_in(journal.block.size()) != 0 &&
        reinterpret_cast<journal::Block*>(journal.block.data())->layout == journal::Block::current) {
        const IdleLog::Window window{std::max(process->recording.start, recording_settings_.from),
                                     recording_settings_.until, began_before_window(process->recording)};
        process->events = std::make_unique<ProcessEvents>(
            std::move(journal.block), process->recording, settings_, trace_,
            explains_idle_time_ ? std::optional{window} : std::nullopt,
            recording_settings_.experiment != Experiment::none ? &process->block : nullptr);
    } else {
        process->recording.regions.unmeasured("[regions]",
                                              "there was no room to read them. Raise 'ulimit -v' or '-n'.");
    }
}

void Observer::handle(int sender, ProcessWatcher::NewLedger& ledger) {
    Watched process{{"program", sender, ledger.received, 0, false, nullptr, {}}, std::move(ledger.block)};
    if (!process.block || process.block.size() < sizeof(ledger::Header)) {
        process.recording.problem = "there was no room to record its OpenCL calls. Raise 'ulimit -v', '-f' or '-n'.";
    } else {
        try {
            const LedgerOwner owner = read_owner(process.block);
            process.recording.name = owner.name;
            process.recording.start = owner.start;
        } catch (const Error& error) {
            process.recording.problem = error.what();
        }
    }
    if (const auto replaced = find_running(sender); replaced != running_.end()) {
        close(replaced, {process.recording.start, 0}); // The process has called exec.
    } else if (sender == program_ && !program_end_) {
        process.recording.start = program_start_;
    }
    running_.push_back(std::move(process));
}

void Observer::handle(int sender, const ProcessWatcher::End& end) {
    if (sender == program_ && !program_end_) {
        program_end_ = end;
    }
    if (const auto process = find_running(sender); process != running_.end()) {
        close(process, end);
    }
}

void Observer::read(Watched& process, std::uint64_t now) {
    Recording& recording = process.recording;
    recording.end = now;
    if (!recording.problem.empty()) {
        return;
    }
    try {
        const auto clipped = [&](std::uint64_t time) {
            return std::clamp(time, recording_settings_.from, recording_settings_.until);
        };
        Activity activity = read_ledger(process.block, clipped(now));
        // The time before the recorder was loaded is in no phase yet.
        const std::uint64_t wall = clipped(now) - std::min(clipped(now), clipped(recording.start));
        activity.phases[index_of(Phase::rest)] += wall - std::min(wall, activity.wall());
        recording.activity = std::make_shared<Activity>(std::move(activity));
        if (process.events) {
            process.events->describe(recording, !recording.has_ended || now > recording_settings_.until ||
                                                    began_before_window(recording));
        } else {
            recording.frames = FrameLog{settings_}.keys();
        }
    } catch (const Error& error) {
        recording.activity = nullptr;
        recording.problem = error.what();
    }
}

void Observer::close(Position process, const ProcessWatcher::End& end) {
    if (process->events) {
        process->events->finish();
    }
    process->recording.has_ended = true;
    process->recording.end_uncertainty = end.doubt;
    process->recording.start = std::min(process->recording.start, end.time); // Without a ledger, the start is a guess.
    read(*process, end.time);
    ended_.push_back(std::move(process->recording));
    running_.erase(process);
}

Nanoseconds Observer::update() {
    for (ProcessWatcher::Notification& notification : watcher_.take()) {
        std::visit([&](auto& what) { handle(notification.process, what); }, notification.what);
    }
    Nanoseconds delay = std::chrono::hours{1};
    for (const Watched& process : running_) {
        if (process.events) {
            delay = std::min(delay, drain_delay_after(process.events->drain()));
        }
    }
    return delay;
}

void Observer::catch_up() {
    watcher_.catch_up();
    update();
}

void Observer::finish_trace() {
    for (const Watched& process : running_) {
        if (process.events) {
            process.events->finish();
        }
    }
}

std::vector<Recording> Observer::recordings(std::uint64_t now) {
    std::vector<Recording> all = ended_;
    for (Watched& process : running_) {
        read(process, now);
        all.push_back(process.recording);
    }
    std::stable_sort(all.begin(), all.end(), [](const Recording& a, const Recording& b) { return a.start < b.start; });
    return all;
}

} // namespace clgauge::detail
