// Integrates power readings and unwraps energy counters, and notes the time that they leave unknown.
#include "sensors/energy_trace.hpp"

namespace clgauge::detail {
namespace {

constexpr std::size_t point_limit = 16384;

double seconds(std::uint64_t ns) {
    return static_cast<double>(ns) / 1e9;
}

} // namespace

void EnergyTrace::add(const Observation& observation) {
    const double* const value = std::get_if<double>(&observation.reading);
    if (std::optional<std::string> problem = value != nullptr ? why_impossible(*value, description_.quantity, range_)
                                                              : std::get<Unmeasured>(observation.reading).reason) {
        last_problem_ = std::move(*problem);
        last_read_failed_ = true;
        return;
    }
    if (!is_counter()) {
        add_power(observation.time - std::min(observation.time, lag()), *value);
    } else if (!add_count(observation, *value)) {
        return;
    }
    has_ignored_reading_ = false;
    last_value_ = *value;
    last_seen_ = observation.time - observation.slack;
    last_read_failed_ = false;
    ++readings_;
}

// A power is the mean of the period before its update, and is then shown for one more: on average it is a period old.
std::uint64_t EnergyTrace::lag() const {
    return is_counter() ? 0 : static_cast<std::uint64_t>(description_.period.value_or(Nanoseconds{}).count());
}

void EnergyTrace::add_power(std::uint64_t time, double watts) {
    peak_watts_ = std::max(peak_watts_, watts);
    min_watts_ = std::min(min_watts_, watts);
    if (points_.empty()) {
        append({time});
        return;
    }
    Point point = points_.back();
    const std::uint64_t step = time - std::min(time, point.time);
    point.time += step;
    point.joules += (*last_value_ + watts) / 2 * seconds(step);
    if (watts != *last_value_) {
        note_change(point.time, ++point.updates);
    }
    // A late or failed read loses nothing until the sensor has had time to update.
    const Nanoseconds least = std::chrono::milliseconds{last_read_failed_ ? 20 : 100};
    if (Nanoseconds{step} > std::max({2 * period_or_guess(), 3 * read_every_, least})) {
        point.unknown += step;
        last_problem_ = last_read_failed_ ? last_problem_
                                          : "reads came too late: the CPU was busy, or another rail's read blocked.";
    }
    append(point);
}

std::optional<double> EnergyTrace::gain_to(double joules, std::uint64_t longest_step) const {
    double gained = joules - *last_value_;
    const bool has_wrapped = gained < 0 && description_.range;
    gained += has_wrapped ? *description_.range : 0;
    // A reset looks like a wrap. Only the power that the wrap would imply tells them apart.
    const double watts =
        gained / seconds(has_wrapped ? longest_step : std::max<std::uint64_t>(longest_step, 1'000'000'000));
    const bool is_possible =
        gained >= 0 && watts <= max_machine_watts && !(has_wrapped && peak_watts_ > 0 && watts > 10 * peak_watts_);
    return is_possible ? std::optional{gained} : std::nullopt;
}

bool EnergyTrace::add_count(const Observation& observation, double joules) {
    if (points_.empty()) {
        // The value is that of an update up to a period ago.
        const auto half = observation.steps
                              ? 0
                              : std::min(static_cast<std::uint64_t>(period_or_guess().count() / 2), observation.time);
        append({observation.time - half, observation.slack + half});
        return true;
    }
    if (joules == *last_value_) {
        return true;
    }
    Point point = points_.back();
    const std::uint64_t latest = observation.time + observation.slack;
    const std::uint64_t soonest = observation.time - observation.slack;
    std::uint64_t earliest = observation.steps ? soonest : last_seen_;
    if (description_.period) {
        earliest =
            std::max(earliest, soonest - std::min(soonest, static_cast<std::uint64_t>(description_.period->count())));
    }
    const std::uint64_t time = std::max(earliest + (latest - earliest) / 2, point.time + 1);
    const std::uint64_t step = time - point.time;
    std::optional<double> gained = gain_to(joules, step + point.slack + (latest - earliest));
    if (!gained && !std::exchange(has_ignored_reading_, true)) {
        return false; // One bad reading is ignored, unless the next one agrees with it.
    }
    const bool may_have_wrapped_twice =
        last_read_failed_ && description_.range && peak_watts_ * seconds(latest - last_seen_) > *description_.range;
    const bool has_stalled =
        gained && period() &&
        Nanoseconds{step} > std::max<Nanoseconds>(10 * *period(), std::chrono::milliseconds{150}) &&
        *gained < recent_watts_ * seconds(step) / 10;
    if (!gained || may_have_wrapped_twice) {
        gained = recent_watts_ * seconds(step);
        point.unknown += step;
        last_problem_ = may_have_wrapped_twice ? last_problem_ : "the counter was reset or jumped.";
    } else if (has_stalled) {
        point.unknown += step; // The rail may have drawn nothing, or the counter may have stopped.
        last_problem_ = last_read_failed_ ? last_problem_ : "the counter stood still for a while.";
    } else if (first_change_ != 0) {
        recent_watts_ = *gained / seconds(step);
        peak_watts_ = std::max(peak_watts_, recent_watts_);
    }
    append({time, (latest - earliest) / 2, point.joules + *gained, point.updates + observation.steps.value_or(1),
            point.unknown});
    note_change(time, points_.back().updates);
    if (points_.size() == 4 && points_.front().updates == 0 && !observation.steps) {
        // Now that the period is known, so is the time of the update that was read first.
        const auto length = std::min(static_cast<std::uint64_t>(period_or_guess().count()), points_[1].time);
        points_.front() = {std::min(points_[1].time - length, points_.front().time + points_.front().slack),
                           points_[1].slack};
    }
    return true;
}

void EnergyTrace::note_change(std::uint64_t time, std::uint64_t updates) {
    if (first_change_ == 0) {
        first_change_ = time;
        updates_at_first_change_ = updates;
    }
    last_change_ = time;
}

void EnergyTrace::append(const Point& point) {
    if (points_.size() == point_limit) {
        // This thins out the older half: points closer than twice its mean spacing go, so that it stays evenly covered.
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
    if (!(is_counter() || may_be_stale()) || first_change_ == 0 ||
        points_.back().updates < updates_at_first_change_ + 2) {
        return description_.period;
    }
    const Nanoseconds seen{(last_change_ - first_change_) / (points_.back().updates - updates_at_first_change_)};
    // A sensor that changes at nearly every reading may update faster than we read it.
    const bool is_faster_than_reads = points_.back().updates * 10 >= (readings_ - 1) * 9;
    return is_faster_than_reads && description_.period ? std::min(seen, *description_.period) : seen;
}

} // namespace clgauge::detail
