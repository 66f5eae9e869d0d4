#include "sensors/energy_trace.hpp"

namespace clgauge::detail {
namespace {

constexpr std::size_t point_limit = 16384;
constexpr double impossible_watts = 20'000;

double seconds(std::uint64_t ns) {
    return static_cast<double>(ns) / 1e9;
}

} // namespace

void EnergyTrace::add(const Observation& observation) {
    const double* const value = std::get_if<double>(&observation.reading);
    if (value == nullptr || (*value < 0 && !is_counter())) {
        last_problem_ =
            value == nullptr ? std::get<Unmeasured>(observation.reading).reason : "the sensor gave a negative power.";
        failed_since_ = true;
        return;
    }
    is_counter() ? add_count(observation, *value)
                 : add_power(observation.time - std::min(observation.time, lag()), *value);
    last_value_ = *value;
    last_seen_ = observation.time - observation.slack;
    failed_since_ = false;
    ++readings_;
}

// A power is the mean of the period before its update, and is then shown for one more: on average it is a period old.
std::uint64_t EnergyTrace::lag() const {
    return is_counter() ? 0 : static_cast<std::uint64_t>(description_.period.value_or(Nanoseconds{}).count());
}

void EnergyTrace::add_power(std::uint64_t time, double watts) {
    if (points_.empty()) {
        append({time});
        return;
    }
    Point point = points_.back();
    const std::uint64_t step = time - std::min(time, point.time);
    point.time += step;
    point.joules += (*last_value_ + watts) / 2 * seconds(step);
    point.updates += watts != *last_value_ ? 1U : 0U;
    // A late or failed read loses nothing until the sensor has had time to update.
    const auto patience = static_cast<std::uint64_t>(
        std::max<Nanoseconds>(2 * period_or_guess(), std::chrono::milliseconds{failed_since_ ? 20 : 100}).count());
    if (step > patience) {
        point.unknown += step;
        last_problem_ = failed_since_ ? last_problem_ : "the sampler was not given the CPU in time.";
    }
    append(point);
}

void EnergyTrace::add_count(const Observation& observation, double joules) {
    if (points_.empty()) {
        // The value is that of an update up to a period ago.
        const auto half = observation.steps
                              ? 0
                              : std::min(static_cast<std::uint64_t>(period_or_guess().count() / 2), observation.time);
        append({observation.time - half, observation.slack + half});
        return;
    }
    if (joules == *last_value_) {
        return;
    }
    Point point = points_.back();
    const std::uint64_t latest = observation.time + observation.slack;
    std::uint64_t earliest = observation.steps ? observation.time - observation.slack : last_seen_;
    if (!observation.steps && description_.period) {
        earliest = std::max(earliest, observation.time - observation.slack -
                                          std::min(observation.time - observation.slack,
                                                   static_cast<std::uint64_t>(description_.period->count())));
    }
    const std::uint64_t time = std::max(earliest + (latest - earliest) / 2, point.time + 1);
    const std::uint64_t step = time - point.time;
    double gained = joules - *last_value_;
    if (gained < 0 && description_.range) {
        gained += *description_.range;
        // A reset looks like a wrap, but for the power that it would take.
        const double watts = gained / seconds(step + point.slack + (latest - earliest));
        gained = watts > impossible_watts || (peak_watts_ > 0 && watts > 10 * peak_watts_) ? -1 : gained;
    }
    const bool may_have_wrapped_twice =
        description_.range && peak_watts_ * seconds(latest - last_seen_) > *description_.range && failed_since_;
    if (gained < 0 || may_have_wrapped_twice ||
        gained / seconds(std::max<std::uint64_t>(step, 1'000'000'000)) > impossible_watts) {
        gained = recent_watts_ * seconds(step);
        point.unknown += step;
        last_problem_ = may_have_wrapped_twice ? last_problem_ : "the counter was reset or jumped.";
    } else if (first_change_ != 0) {
        recent_watts_ = gained / seconds(step);
        peak_watts_ = std::max(peak_watts_, recent_watts_);
    }
    point = {time, (latest - earliest) / 2, point.joules + gained, point.updates + observation.steps.value_or(1),
             point.unknown};
    if (first_change_ == 0) {
        first_change_ = time;
        updates_at_first_change_ = point.updates;
    }
    append(point);
}

void EnergyTrace::append(const Point& point) {
    if (points_.size() == point_limit) {
        // Points that are closer than the older half's mean spacing go, so that half stays evenly covered.
        const auto newer = points_.begin() + point_limit / 2;
        const std::uint64_t spacing = 2 * (newer->time - points_.front().time) / (point_limit / 2) + 1;
        const auto is_close = [&](const Point& kept, const Point& next) { return next.time - kept.time < spacing; };
        points_.erase(std::unique(points_.begin(), newer, is_close), newer);
    }
    points_.push_back(point);
}

void EnergyTrace::forget_before(std::uint64_t time) {
    const auto later =
        std::partition_point(points_.begin(), points_.end(), [&](const Point& point) { return point.time < time; });
    points_.erase(points_.begin(), later - std::min<std::ptrdiff_t>(later - points_.begin(), 2));
}

std::optional<Nanoseconds> EnergyTrace::period() const {
    if (!is_counter() || first_change_ == 0 || points_.back().updates < updates_at_first_change_ + 2) {
        return description_.period;
    }
    const Nanoseconds seen{(points_.back().time - first_change_) / (points_.back().updates - updates_at_first_change_)};
    // One that changes at nearly every reading is faster than we look.
    const bool outruns_us = points_.back().updates * 10 >= (readings_ - 1) * 9;
    return outruns_us && description_.period ? std::min(seen, *description_.period) : seen;
}

} // namespace clgauge::detail
