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

bool OpenCLCalls::merge_iteration(MeasurementsMap& earlier) {
    const MeasurementsMap iteration = measurements();
    const std::uint64_t iterations = earlier.empty() ? 0 : earlier.begin()->second.count();
    const auto add_zero = [&](const std::string& key) { earlier.add(key, host_time(0, Subject::call, key)); };
    for (const auto& [key, measurement] : earlier) {
        if (iteration.find(key) == nullptr) {
            add_zero(key);
        }
    }
    for (const auto& [key, measurement] : iteration) {
        for (std::uint64_t missed = earlier.find(key) == nullptr ? iterations : 0; missed > 0; --missed) {
            add_zero(key);
        }
    }
    earlier.merge(iteration);
    return true;
}

MeasurementsMap OpenCLCalls::read(const detail::Activity& activity) const {
    MeasurementsMap map;
    bool launches_untimed = false;
    for (std::size_t i = 0; i < detail::function_count; ++i) {
        if (const detail::ledger::Call& call = activity.calls[i]; call.count != 0) {
            Measurement measurement = host_time(call.ns, Subject::call, detail::function_names[i]);
            measurement.details().calls = call.partial ? std::nullopt : std::optional{call.count};
            measurement.details().partial = call.partial;
            map.add(detail::function_names[i], std::move(measurement));
            launches_untimed = launches_untimed || call.partial;
        }
    }
    for (std::size_t i = 0; i < detail::phase_count; ++i) {
        Measurement phase = host_time(activity.phases[i], Subject::phase, detail::phase_names[i]);
        phase.details().partial = launches_untimed && i == detail::index_of(detail::Phase::other_calls);
        phase.details().estimated = launches_untimed && i == detail::index_of(detail::Phase::rest);
        map.add(std::string{"["} + detail::phase_names[i] + "]", std::move(phase));
    }
    if (launches_untimed) {
        map.note(
            "launches were too quick to time each on the host. Most count as the rest, with any slow ones among them.");
    }
    return map;
}

} // namespace clgauge
