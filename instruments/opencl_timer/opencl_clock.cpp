// Implements the instruments `opencl_timer` and `opencl_timestamps`.
#include "device/calibration_store.hpp"
#include "instruments/opencl_timer/command_keys.hpp"
#include "opencl/live.hpp"

#include <clgauge/instruments/opencl_clock.hpp>

namespace clgauge {

OpenCLClock::OpenCLClock(const Settings& settings, Reading reading)
    : OpenCLClock(detail::live_source(detail::wants::commands, settings), reading) {
    if (!detail::WholeProcessScope::is_in_force()) { // Calibrating now spares a user's own loop a pause.
        for (const detail::DeviceDescription& device : detail::devices_with_queues()) {
            detail::calibration_of(device);
        }
    }
}

OpenCLClock::OpenCLClock(std::unique_ptr<detail::ActivitySource> source, Reading reading)
    : ActivityInstrument(std::move(source)), reading_(reading), log_(std::make_unique<detail::CommandLog>()) {}

OpenCLClock::~OpenCLClock() = default;

std::string OpenCLClock::id() const {
    return reading_ == Reading::duration ? "OpenCLTimer" : "OpenCLTimestamps";
}

void OpenCLClock::test_start() {
    *log_ = {};
}

bool OpenCLClock::merge_iteration(MeasurementsMap& /*earlier*/) {
    log_->add(last());
    return true;
}

MeasurementsMap OpenCLClock::test_measurements() const {
    return log_->iterations != 0 ? keyed(*log_) : MeasurementsMap{};
}

Pace OpenCLClock::pace() const {
    return {{}, last().device_time()};
}

MeasurementsMap OpenCLClock::read(const detail::Activity& activity) const {
    detail::CommandLog log;
    log.add(activity);
    return keyed(log);
}

MeasurementsMap OpenCLClock::keyed(const detail::CommandLog& log) const {
    return reading_ == Reading::duration ? detail::duration_keys(log) : detail::stamp_keys(log);
}

} // namespace clgauge
