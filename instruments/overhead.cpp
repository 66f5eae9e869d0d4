#include "overhead.hpp"

#include "os/steady_time.hpp"

#include <clgauge/detail/activity_instrument.hpp>

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

double queued_share_of(const EventUse& use) {
    const std::uint64_t events = use.added + use.flagged;
    return events != 0 ? use.queued / static_cast<double>(events) : 0;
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
    for (const auto& [device, use] : activity.events) {
        if (use.read == 0 && use.flagged == 0) {
            continue;
        }
        const CalibrationOrNot known = calibration_of(device);
        if (const auto* const lack = std::get_if<NoCalibration>(&known)) {
            return *lack;
        }
        const auto& costs = std::get<Calibration>(known);
        const auto cost_of = [&, &use = use](const EventCost& each) {
            return static_cast<double>(use.added) * each.added + static_cast<double>(use.flagged) * each.flagged;
        };
        const double queued = queued_share_of(use);
        sum.enqueuing += (1 - queued) * cost_of(costs.host_bound);
        sum.waiting += queued * cost_of(costs.device_bound);
        sum.reading += static_cast<double>(use.read) * costs.reading;
        sum.avoidable += static_cast<double>(use.optional) *
                         ((1 - queued) * costs.host_bound.added + queued * costs.device_bound.added + costs.reading);
    }
    for (const ledger::Call& call : activity.calls) {
        sum.reading += static_cast<double>(call.count) * cost_of_timing_a_call();
    }
    // Threads pay side by side, so their sum may be more than the time that passed.
    const auto wall = static_cast<double>(activity.wall());
    const double scale = sum.total() > wall ? wall / sum.total() : 1;
    return Overhead{sum.enqueuing * scale, sum.waiting * scale, sum.reading * scale, sum.avoidable * scale};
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
        const auto& costs = std::get<Calibration>(known);
        const double queued = queued_share_of(use);
        const auto cost_of = [&, &use = use](const EventCost& each) {
            return static_cast<double>(use.lingering) * each.flagged +
                   static_cast<double>(use.lingering_bare) * each.bare;
        };
        ns += (1 - queued) * cost_of(costs.host_bound) + queued * cost_of(costs.device_bound);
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
        map.unmeasured("time", lack->reason);
        return map;
    }
    const auto& overhead = std::get<Overhead>(known);
    Samples ns;
    ns.add(std::round(overhead.total()));
    map.add("time", as_overhead(std::move(ns), true));
    if (overhead.avoidable > 0.05 * static_cast<double>(activity.wall()) && 2 * overhead.avoidable > overhead.total()) {
        map.note("timing each launch slowed the program. --sample=64 would save most of that, and make the kernels' "
                 "totals estimates.");
    }
    return map;
}

} // namespace clgauge::detail
