#include "instruments/idle_causes/idle_causes.hpp"

#include "instruments/idle_causes/idle_keys.hpp"
#include "instruments/replay.hpp"

namespace clgauge::detail {
namespace {

constexpr const char* idle_id = "Idle";

MeasurementsMap idle_keys_of(const Recording& recording) {
    if (!recording.activity) {
        return unmeasured_idle_time(recording.problem);
    }
    if (recording.activity->several_processes) {
        return unmeasured_idle_time("one process may use the device while another leaves it idle, so each has its own");
    }
    if (!recording.idle) {
        return unmeasured_idle_time("none of its OpenCL calls could be put on a timeline");
    }
    return idle_keys(*recording.idle, *recording.activity, recording.end - recording.start,
                     overhead_of(*recording.activity));
}

} // namespace

IdleCauses::IdleCauses(const Settings& settings) : subscription_({&log_}, wanted, settings) {
    live_source(wanted, settings); // Unlike a subscription, this throws where OpenCL cannot be recorded.
}

std::string IdleCauses::id() const {
    return idle_id;
}

void IdleCauses::start() {
    subscription_.begin();
    const auto guard = hold_sinks();
    log_ = IdleLog{};
    log_.set_window({steady_ns()});
}

void IdleCauses::stop() {
    end_ = steady_ns();
    last_ = subscription_.end();
}

MeasurementsMap IdleCauses::measurements() const {
    return last_ ? idle_keys(log_.times_until(end_), *last_, last_->wall(), overhead_of(*last_)) : MeasurementsMap{};
}

std::unique_ptr<Instrument> replayed_idle_causes(const Recording& recording) {
    return std::make_unique<StoredInstrument>(idle_id, idle_keys_of(recording));
}

} // namespace clgauge::detail
