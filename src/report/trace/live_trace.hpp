// Writes a trace of this process while it runs.
#pragma once

#include "opencl/subscription.hpp"
#include "report/trace/trace_sink.hpp"
#include "sensors/power_listener.hpp"

namespace clgauge::detail {

class LiveTrace {
public:
    /// Throws `Error`. `is_held_back` is as for `TraceFile`.
    LiveTrace(const TraceOptions& options, const Settings& settings, std::function<bool()> is_held_back = {});
    ~LiveTrace();
    LiveTrace(const LiveTrace&) = delete;
    LiveTrace& operator=(const LiveTrace&) = delete;

    /// Draws a case that has just ended.
    void add_span(const std::string& name, std::uint64_t from);
    /// Draws all open frames, so that the next iteration may use their ids again.
    void end_frames();

    /// Returns false if the file could not be written. The error is already on stderr.
    bool finish(bool complete = true);
    const std::vector<std::string>& remarks() const { return remarks_; }

private:
    TraceFile file_;
    TraceSink sink_;
    Subscription subscription_;
    std::optional<PowerListener> power_;
    std::optional<JournalPump> pump_;
    std::vector<std::string> remarks_;
};

} // namespace clgauge::detail
