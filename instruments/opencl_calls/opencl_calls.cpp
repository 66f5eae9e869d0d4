// Reports the host's time in each OpenCL function and in each phase, less what measuring added to it.
#include "instruments/opencl_calls/build_keys.hpp"
#include "instruments/overhead/overhead.hpp"
#include "opencl/live.hpp"

#include <clgauge/instruments/opencl_calls.hpp>

#include <cmath>

namespace clgauge {
namespace {

Measurement host_time(std::uint64_t ns, Subject subject, const std::string& name) {
    Measurement measurement{ns, "ns"};
    measurement.details().subject = subject;
    measurement.details().name = name;
    return measurement;
}

/// Holds the host's time in each phase, less what timing added to it.
struct CorrectedTimes {
    std::array<std::uint64_t, detail::phase_count> phases;
    std::uint64_t overhead = 0;
    double launch_share = 1; ///< These shares of the time in launches and in waits are the program's own.
    double wait_share = 1;

    CorrectedTimes(const detail::Activity& activity, const detail::Overhead& added) : phases(activity.phases) {
        using detail::Phase;
        std::uint64_t enqueuing = 0;
        for (std::size_t i = 0; i < detail::function_count; ++i) {
            enqueuing += is_launch_function(i) ? activity.calls[i].ns : 0;
        }
        // At most the time that launches took can be our cost of enqueuing. The rest went into blocking calls.
        deduct({Phase::other_calls}, std::min(added.enqueuing, static_cast<double>(enqueuing)));
        deduct({Phase::rest, Phase::mapped, Phase::other_calls, Phase::waiting}, added.reading);
        deduct({Phase::waiting, Phase::other_calls, Phase::rest, Phase::mapped},
               added.total() - static_cast<double>(overhead));
        const auto own_share_of = [&](Phase phase, std::uint64_t whole) {
            const std::uint64_t lost = activity.phases[detail::index_of(phase)] - phases[detail::index_of(phase)];
            return lost < whole ? 1 - static_cast<double>(lost) / static_cast<double>(whole) : whole != 0 ? 0.0 : 1.0;
        };
        launch_share = own_share_of(Phase::other_calls, enqueuing);
        wait_share = own_share_of(Phase::waiting, activity.phases[detail::index_of(Phase::waiting)]);
    }

    double own_share_of_function(std::size_t index) const {
        const auto function = static_cast<detail::Function>(index);
        const bool waits = function == detail::Function::clFinish || function == detail::Function::clWaitForEvents;
        return is_launch_function(index) ? launch_share : waits ? wait_share : 1;
    }

private:
    static bool is_launch_function(std::size_t index) {
        const auto& launches = detail::ledger::LaunchTime::functions;
        return std::count(launches.begin(), launches.end(), static_cast<detail::Function>(index)) != 0;
    }

    /// Moves `ns` into the overhead, from each phase in turn for as long as that has time left.
    void deduct(std::initializer_list<detail::Phase> order, double ns) {
        const auto wanted = static_cast<std::uint64_t>(std::llround(std::max(ns, 0.0)));
        std::uint64_t taken = 0;
        for (const detail::Phase phase : order) {
            const std::uint64_t part = std::min(phases[detail::index_of(phase)], wanted - taken);
            phases[detail::index_of(phase)] -= part;
            taken += part;
        }
        overhead += taken;
    }
};

/// A correction of under 1% does not make a time an estimate.
Measurement corrected_time(std::uint64_t ns, std::uint64_t measured, Subject subject, const std::string& name) {
    Measurement measurement = host_time(ns, subject, name);
    measurement.details().estimated = 100 * (measured - ns) > measured;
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
    const std::variant<detail::Overhead, detail::NoCalibration> added = detail::overhead_of(activity);
    const auto* const overhead = std::get_if<detail::Overhead>(&added);
    const CorrectedTimes times{activity, overhead != nullptr ? *overhead : detail::Overhead{}};
    bool launches_untimed = false;
    for (std::size_t i = 0; i < detail::function_count; ++i) {
        if (const detail::ledger::Call& call = activity.calls[i]; call.count != 0) {
            const double share = times.own_share_of_function(i);
            Measurement measurement =
                corrected_time(static_cast<std::uint64_t>(static_cast<long double>(call.ns) * share), call.ns,
                               Subject::call, detail::function_names[i]);
            measurement.details().calls = call.partial ? std::nullopt : std::optional{call.count};
            measurement.details().partial = call.partial;
            map.add(detail::function_names[i], std::move(measurement));
            launches_untimed = launches_untimed || call.partial;
        }
    }
    for (std::size_t i = 0; i < detail::phase_count; ++i) {
        Measurement phase = corrected_time(times.phases[i], activity.phases[i], Subject::phase, detail::phase_names[i]);
        phase.details().partial = launches_untimed && i == detail::index_of(detail::Phase::other_calls);
        phase.details().estimated =
            phase.details().estimated || (launches_untimed && i == detail::index_of(detail::Phase::rest));
        map.add(std::string{"["} + detail::phase_names[i] + "]", std::move(phase));
    }
    if (overhead != nullptr) {
        Measurement own = host_time(times.overhead, Subject::phase, detail::overhead_phase);
        own.details().estimated = true;
        map.add(std::string{"["} + detail::overhead_phase + "]", std::move(own));
    }
    detail::add_build_keys(activity, map);
    if (activity.shares_process) {
        map.note("host time is that of all threads, also of those that had a Profiler of their own");
    }
    if (launches_untimed) {
        map.note(
            "launches were too quick to time each on the host. Most count as the rest, with any slow ones among them.");
    }
    return map;
}

} // namespace clgauge
