// Collects the regions, frames and timeline of one process under `clgauge run`.
#pragma once

#include "instruments/frame_timer/frame_log.hpp"
#include "instruments/recording.hpp"
#include "instruments/region_timer/region_log.hpp"
#include "os/mapping.hpp"
#include "record/journal_reader.hpp"
#include "report/trace/lttng.hpp"
#include "report/trace/trace_sink.hpp"
#include "session/run/step_log.hpp"

namespace clgauge::detail {

class ProcessEvents {
public:
    /// `trace` may be null. The causes of idle time are worked out only if there is an `idle_window`.
    /// Single calls are kept only if there is a `ledger`, which has their stacks and must outlive this object.
    ProcessEvents(Mapping journal, const Recording& process, const Settings& settings, TraceFile* trace,
                  const std::optional<IdleLog::Window>& idle_window, const Mapping* ledger);
    ProcessEvents(const ProcessEvents&) = delete;
    ProcessEvents& operator=(const ProcessEvents&) = delete;

    /// Returns the number of slots that the fullest ring held.
    std::size_t drain();
    /// Call this once the process has ended, or when the trace is about to end.
    void finish();

    /// Fills in the recording's regions, frames, idle time and steps, as they are now. Throws `Error`.
    void describe(Recording& recording, bool is_cut);

private:
    std::size_t read_rings();

    Mapping journal_;
    JournalReader reader_;
    RegionLog regions_;
    FrameLog frames_;
    std::optional<IdleLog> idle_;
    const Mapping* ledger_;
    StepLog steps_;
    lttng::Tracepoints tracepoints_;
    std::optional<TraceSink> trace_;
    JournalReader::Sinks sinks_;
};

} // namespace clgauge::detail
