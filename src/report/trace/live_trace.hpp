// Traces this process while it lives.
#pragma once

#include "opencl/subscription.hpp"
#include "report/trace/trace_sink.hpp"
#include "sensors/power_listener.hpp"

namespace clgauge::detail {

class LiveTrace {
public:
    /// Throws `Error`.
    LiveTrace(const TraceOptions& options, const Settings& settings);
    ~LiveTrace();
    LiveTrace(const LiveTrace&) = delete;
    LiveTrace& operator=(const LiveTrace&) = delete;

    /// Draws a case that has just ended.
    void add_span(const std::string& name, std::uint64_t from);
    /// Keeps apart frames that have one id, as those of two iterations may.
    void end_frames();

    /// False if the file could not be written, which has been said on stderr.
    bool finish();
    const std::vector<std::string>& remarks() const { return remarks_; }

private:
    TraceFile file_;
    TraceSink sink_;
    Subscription subscription_;
    std::optional<PowerListener> power_;
    std::optional<Pump> pump_;
    std::vector<std::string> remarks_;
};

} // namespace clgauge::detail
