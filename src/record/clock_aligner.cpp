// Tracks the offset and the drift between a device's clock and the host's.
#include "record/clock_aligner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clgauge::detail {
namespace {

constexpr double max_drift = 100e-6;
constexpr double wander = 2e-6; // The drift itself may change by this much, with the temperature or NTP.
constexpr double anchor_age = 5e9;

double since(std::uint64_t origin, std::uint64_t time) {
    return static_cast<double>(static_cast<std::int64_t>(time - origin));
}

} // namespace

ClockAligner::Offset ClockAligner::predicted(double time) const {
    const double passed = time - offset_->time;
    return {time, offset_->middle + drift_ * passed, offset_->error + drift_error_ * std::fabs(passed)};
}

void ClockAligner::observe(double time, double low, double high) {
    const Offset expected = offset_ ? predicted(time) : Offset{time, low, HUGE_VAL};
    const double least = std::max(low, expected.middle - expected.error);
    const double most = std::min(high, expected.middle + expected.error);
    if (!offset_ || least > most) { // This is the first command, a clock has jumped, or the drift was misjudged.
        offset_ = anchor_ = next_anchor_ = {time, (low + high) / 2, (high - low) / 2};
        drift_error_ = max_drift;
    } else if (time >= offset_->time) {
        offset_ = {time, (least + most) / 2, (most - least) / 2};
        learn_drift();
    }
}

void ClockAligner::learn_drift() {
    const double passed = offset_->time - anchor_.time;
    if (const double error = (offset_->error + anchor_.error) / passed + wander; passed > 0 && error < max_drift) {
        drift_ = (offset_->middle - anchor_.middle) / passed;
        drift_error_ = error;
    } else if (offset_->error < anchor_.error / 2) {
        anchor_ = next_anchor_ = *offset_; // The first calls are slow, so they bound the offset poorly.
    }
    if (offset_->time - next_anchor_.time > anchor_age) {
        anchor_ = std::exchange(next_anchor_, *offset_);
    }
}

Execution ClockAligner::place(std::uint64_t from, std::uint64_t to, const journal::Stamps& stamps) {
    if (!offset_) {
        host_origin_ = from;
        device_origin_ = stamps.start;
    }
    const double start = since(device_origin_, stamps.start);
    const double end = since(device_origin_, stamps.end);
    const double called = since(host_origin_, from);
    const double seen = since(host_origin_, stamps.seen);
    const double queued = since(device_origin_, stamps.queued);
    // Some drivers give no QUEUED stamp, or one from another clock.
    if (stamps.queued != 0 && queued <= start && start - queued <= (seen - called) * 1.001) {
        observe(queued, called - queued, since(host_origin_, to) - queued);
    } else {
        observe(start, called - start, std::max(seen - end, called - start));
    }
    const Offset offset = predicted(start);
    const double duration = end - start;
    // The command cannot have started before its call, or ended after it was seen to have ended.
    const double first = std::max(called, std::min(start + offset.middle, seen - duration * (1 + drift_)));
    const double last = std::max(std::min(first + duration * (1 + drift_), seen), first + duration * (1 - max_drift));
    const auto on_host = [&](double time) { return host_origin_ + static_cast<std::uint64_t>(std::llround(time)); };
    const std::uint64_t exact = stamps.end - stamps.start;
    return {on_host(first), std::fabs(last - first - duration) < 100 ? on_host(first) + exact : on_host(last), exact,
            static_cast<std::uint64_t>(std::max(offset.error, predicted(end).error))};
}

} // namespace clgauge::detail
