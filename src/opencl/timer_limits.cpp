#include "opencl/timer_limits.hpp"

#include "opencl/side_queue.hpp"

#include <clgauge/statistics.hpp>

#include <map>
#include <set>

namespace clgauge::detail {
namespace {

/// Steps of 1 are passed over: a timer of 83.3 ns gives durations of both 83 and 84.
std::uint64_t least_step(const std::set<std::uint64_t>& values) {
    std::uint64_t least = UINT64_MAX;
    for (auto value = values.begin(); std::next(value) != values.end(); ++value) {
        const std::uint64_t step = *std::next(value) - *value;
        least = step > 1 ? std::min(least, step) : least;
    }
    return least;
}

std::optional<TimerLimits> probe(const DeviceDescription& device) {
    SideQueue queue{device, "kernel void clgauge_empty() {}", "clgauge_empty"};
    std::vector<Number> durations;
    std::set<std::uint64_t> distinct;
    std::set<std::uint64_t> stamps;
    for (int launch = 0; launch < 64; ++launch) {
        const auto [start, end] = queue.launch(1);
        if (start == 0 || end < start) {
            return std::nullopt;
        }
        durations.emplace_back(end - start);
        distinct.insert(end - start);
        stamps.insert({start, end});
    }
    const std::uint64_t tick = std::min(least_step(distinct), least_step(stamps));
    return TimerLimits{statistics::median(durations).as<double>(), tick != UINT64_MAX ? static_cast<double>(tick) : 0};
}

} // namespace

std::optional<TimerLimits> timer_limits_of(const DeviceDescription& device) {
    static std::map<DeviceDescription, std::optional<TimerLimits>> known;
    const auto [entry, is_new] = known.try_emplace(device);
    try {
        entry->second = is_new ? probe(device) : entry->second;
    } catch (const Error&) {
        // It stays unknown, which costs only a warning.
    }
    return entry->second;
}

} // namespace clgauge::detail
