// Follows the processes that `clgauge run` has preloaded the recorder into.
#pragma once

#include "instruments/recording.hpp"
#include "session/run/process_events.hpp"
#include "session/run/process_watcher.hpp"

#include <list>

namespace clgauge::detail {

class Observer {
public:
    /// The program is timed from `start`, which includes the loading of its libraries. `trace` may be null.
    Observer(MeetingPoint& meeting_point, int program, std::uint64_t start, Settings settings, TraceFile* trace,
             bool explains_idle_time = false);

    /// The descriptor is readable when `update` has work.
    int descriptor() const { return watcher_.descriptor(); }
    /// Handles the notifications and drains the journals. Returns how long the next call may wait.
    Nanoseconds update();
    /// Updates with all that has happened up to this moment.
    void catch_up();
    void finish_trace();

    const std::optional<ProcessWatcher::End>& program_end() const { return program_end_; }
    /// Returns the processes in the order in which they started. Those that still run are read as they are now.
    std::vector<Recording> recordings(std::uint64_t now);

private:
    struct Watched {
        Recording recording;
        Mapping block;
        std::unique_ptr<ProcessEvents> events = {};
    };
    using Position = std::list<Watched>::iterator;

    Position find_running(int process);
    void handle(int sender, ProcessWatcher::NewLedger& ledger);
    void handle(int sender, ProcessWatcher::NewJournal& journal);
    void handle(int sender, const ProcessWatcher::End& end);
    bool began_before_window(const Recording& recording) const;
    void read(Watched& process, std::uint64_t now);
    void close(Position process, const ProcessWatcher::End& end);

    Settings settings_;
    TraceFile* trace_;
    bool explains_idle_time_;
    const ledger::RecordingSettings& recording_settings_;
    int program_;
    std::uint64_t program_start_;
    std::optional<ProcessWatcher::End> program_end_;
    std::list<Watched> running_;
    std::vector<Recording> ended_;
    ProcessWatcher watcher_;
};

} // namespace clgauge::detail
