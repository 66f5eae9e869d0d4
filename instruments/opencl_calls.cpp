#include "opencl/activity.hpp"
#include "opencl/live.hpp"

#include <clgauge/instruments/opencl_calls.hpp>

namespace clgauge {
namespace {

Measurement host_time(std::uint64_t ns, Subject subject, const std::string& name) {
    Measurement measurement{ns, "ns"};
    measurement.details().subject = subject;
    measurement.details().name = name;
    return measurement;
}

} // namespace

OpenCLCalls::OpenCLCalls() : OpenCLCalls(detail::live_source(detail::wants::calls)) {}

void OpenCLCalls::test_start() {
    case_ = {};
    iterations_ = 0;
}

void OpenCLCalls::stop() {
    ActivityInstrument::stop();
    const MeasurementsMap iteration = measurements();
    const auto add_zero = [&](const std::string& key) { case_.add(key, host_time(0, Subject::call, key)); };
    for (const auto& [key, measurement] : case_) {
        if (iteration.find(key) == nullptr) {
            add_zero(key);
        }
    }
    for (const auto& [key, measurement] : iteration) {
        for (std::uint64_t missed = case_.find(key) == nullptr ? iterations_ : 0; missed > 0; --missed) {
            add_zero(key);
        }
    }
    case_.merge(iteration);
    ++iterations_;
}

MeasurementsMap OpenCLCalls::read(const detail::Activity& activity) const {
    MeasurementsMap map;
    bool launches_untimed = false;
    for (std::size_t i = 0; i < detail::function_count; ++i) {
        if (const detail::ledger::Call& call = activity.calls[i]; call.count != 0) {
            Measurement measurement = host_time(call.ns, Subject::call, detail::function_names[i]);
            measurement.details().calls = call.count;
            measurement.details().partial = call.partial;
            map.add(detail::function_names[i], std::move(measurement));
            launches_untimed = launches_untimed || call.partial;
        }
    }
    constexpr std::array<const char*, detail::phase_count> phases{"building", "other calls", "waiting", "mapped",
                                                                  "rest"};
    for (std::size_t i = 0; i < phases.size(); ++i) {
        map.add(std::string{"["} + phases[i] + "]", host_time(activity.phases[i], Subject::phase, phases[i]));
    }
    if (launches_untimed) {
        map.note("most launches that took the host under 1 µs were not timed there, and count as the rest");
    }
    return map;
}

} // namespace clgauge
