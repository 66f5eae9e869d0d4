// Measures the host time of one OpenCL call.
#pragma once

#include "opencl/recorder.hpp"
#include "opencl/symbol_table.hpp"

namespace clgauge::detail {

class TimedCall {
public:
    /// With no function, the time counts for the phase alone.
    TimedCall(std::optional<Function> function, Phase phase)
        : recorder_(Recorder::instance()), function_(function), phase_(phase),
          entered_(recorder_.wants(wants::calls) ? steady_ns() : 0) {
        if (entered_ != 0) {
            recorder_.host.enter(phase_, entered_);
        }
    }

    ~TimedCall() {
        if (entered_ != 0) {
            recorder_.host.leave(phase_, steady_ns(), function_, entered_);
        }
    }

    TimedCall(const TimedCall&) = delete;
    TimedCall& operator=(const TimedCall&) = delete;

private:
    Recorder& recorder_;
    std::optional<Function> function_;
    Phase phase_;
    std::uint64_t entered_;
};

template <Phase During = Phase::other_calls, typename Entry, typename... Arguments>
auto timed(Entry entry, Arguments... arguments) {
    const TimedCall call{Entry::name, During};
    return entry(arguments...);
}

} // namespace clgauge::detail
