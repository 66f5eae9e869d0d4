#include "instruments/overhead/overhead.hpp"

#include "os/steady_time.hpp"

#include <clgauge/detail/activity_instrument.hpp>

#include <cmath>

namespace clgauge::detail {
namespace {

/// Counts commands by the member of `EventCost` that each pays.
struct EventCounts {
    std::uint64_t added;
    std::uint64_t flagged;
    std::uint64_t bare;
};

struct Cost {
    double host_bound;
    double device_bound;

    double total() const { return host_bound + device_bound; }
};

/// Assumes that the counted commands found the device busy as often as all those of `use` did.
Cost cost_of(const EventUse& use, const Calibration& costs, EventCounts counts) {
    const auto priced = [&](const EventCost& each) {
        return static_cast<double>(counts.added) * each.added + static_cast<double>(counts.flagged) * each.flagged +
               static_cast<double>(counts.bare) * each.bare;
    };
    const double queued = use.queued / static_cast<double>(std::max<std::uint64_t>(use.added + use.flagged, 1));
    return {(1 - queued) * priced(costs.host_bound), queued * priced(costs.device_bound)};
}

/// Timing a call on the host takes two readings of the clock, and about as long again to book them.
double cost_of_timing_a_call() {
    static const double cost = [] {
        constexpr int readings = 32;
        std::uint64_t least = UINT64_MAX;
        for (int attempt = 0; attempt < 3; ++attempt) {
            const std::uint64_t start = steady_ns();
            for (int i = 1; i < readings; ++i) {
                steady_ns();
            }
            least = std::min(least, steady_ns() - start);
        }
        return 3.0 * static_cast<double>(least) / readings;
    }();
    return cost;
}

} // namespace

std::variant<Overhead, NoCalibration> overhead_of(const Activity& activity) {
    Overhead sum;
    // Threads pay side by side, so their sum may be more than the time that passed.
    auto most = static_cast<double>(activity.wall());
    for (const auto& [device, use] : activity.events) {
        if (use.read + use.flagged + use.bare == 0) {
            continue;
        }
        const CalibrationOrNot known = calibration_of(device);
        if (const auto* const lack = std::get_if<NoCalibration>(&known)) {
            return *lack;
        }
        const auto& costs = std::get<Calibration>(known);
        const Cost all = cost_of(use, costs, {use.added, use.flagged, use.bare});
        sum.enqueuing += all.host_bound;
        sum.waiting += all.device_bound;
        sum.reading += static_cast<double>(use.read) * costs.reading;
        sum.avoidable += cost_of(use, costs, {use.optional, 0, 0}).total() -
                         cost_of(use, costs, {0, 0, use.optional}).total() +
                         static_cast<double>(use.optional) * costs.reading;
        // Even untimed, the program would have taken as long as its device had work.
        const double work =
            static_cast<double>(activity.busy.at(device).ns) - static_cast<double>(use.read) * costs.lengthening;
        most = std::min(most, std::max(static_cast<double>(activity.wall()) - work, 0.0));
    }
    for (const ledger::Call& call : activity.calls) {
        sum.reading += static_cast<double>(call.count) * cost_of_timing_a_call();
    }
    sum.reading += static_cast<double>(activity.stack_ns);
    return sum.scaled(sum.total() > most ? most / sum.total() : 1);
}

std::variant<double, NoCalibration> lingering_overhead_of(const EventUses& uses) {
    double ns = 0;
    for (const auto& [device, use] : uses) {
        if (use.lingering + use.lingering_bare == 0) {
            continue;
        }
        const CalibrationOrNot known = calibration_of(device, WhileMeasuring::calibrate);
        if (const auto* const lack = std::get_if<NoCalibration>(&known)) {
            return *lack;
        }
        ns += cost_of(use, std::get<Calibration>(known), {0, use.lingering, use.lingering_bare}).total();
    }
    return ns;
}

Measurement as_overhead(Samples ns, bool is_estimated) {
    Measurement measurement{std::move(ns), "ns", Measurement::Kind::total};
    measurement.details().subject = Subject::overhead;
    measurement.details().estimated = is_estimated;
    return measurement;
}

MeasurementsMap overhead_keys(const Activity& activity) {
    MeasurementsMap map;
    const std::variant<Overhead, NoCalibration> known = overhead_of(activity);
    if (const auto* const lack = std::get_if<NoCalibration>(&known)) {
        map.unmeasured("time", lack->reason, 1, Subject::overhead);
        return map;
    }
    const auto& overhead = std::get<Overhead>(known);
    Samples ns;
    ns.add(std::round(overhead.total()));
    map.add("time", as_overhead(std::move(ns), true));
    // `clgauge advise` needs every launch timed.
    if (activity.progress == nullptr && overhead.avoidable > 0.05 * static_cast<double>(activity.wall()) &&
        2 * overhead.avoidable > overhead.total()) {
        map.note("timing each launch slowed the program. --sample=64 would save most of that, and make the kernels' "
                 "totals estimates.");
    }
    return map;
}

} // namespace clgauge::detail
