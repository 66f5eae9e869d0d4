// Interpolates between a trace's points, and adds up the margin of error.
#include "sensors/energy_estimate.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using TracePoint = EnergyTrace::Point;
using TracePoints = std::vector<TracePoint>;

constexpr std::uint64_t settling_ns = 50'000'000; // Regulators and clocks take this long to follow a change of load.

/// Returns the index of the point that ends the step around `time`, or the nearest step if `time` is outside them all.
std::size_t step_at(const TracePoints& points, std::uint64_t time) {
    const auto end = std::partition_point(points.begin() + 1, points.end() - 1,
                                          [&](const TracePoint& point) { return point.time < time; });
    return static_cast<std::size_t>(end - points.begin());
}

double seconds_between(std::uint64_t from, std::uint64_t to) {
    return static_cast<double>(static_cast<std::int64_t>(to - from)) / 1e9;
}

template <typename Field>
double interpolated(const TracePoints& points, std::uint64_t time, Field TracePoint::*field) {
    const std::size_t step = step_at(points, time);
    const TracePoint& a = points[step - 1];
    const TracePoint& b = points[step];
    const double part =
        b.time > a.time ? std::clamp(seconds_between(a.time, time) / seconds_between(a.time, b.time), 0.0, 1.0) : 1;
    return static_cast<double>(a.*field) + part * (static_cast<double>(b.*field) - static_cast<double>(a.*field));
}

template <typename Field>
double gained(const TracePoints& points, Span window, Field TracePoint::*field) {
    return interpolated(points, window.to, field) - interpolated(points, window.from, field);
}

std::uint64_t period_of(const EnergyTrace& trace) {
    return std::max<std::uint64_t>(static_cast<std::uint64_t>(trace.period_or_guess().count()), 1);
}

/// A power reading that stays the same is still an update, and a fast counter has several between two of our readings.
std::uint64_t updates_in(const EnergyTrace& trace, Span window) {
    const auto seen = static_cast<std::uint64_t>(std::lround(gained(trace.points(), window, &TracePoint::updates)));
    return (trace.is_counter() && seen < min_updates) || trace.may_be_stale()
               ? seen
               : std::max(seen, (window.to - window.from) / period_of(trace));
}

Unmeasured missing_readings_reason(const EnergyTrace& trace) {
    return {1, !trace.last_problem().empty() ? trace.last_problem()
               : trace.is_counter()          ? "the counter stands still, or steps too seldom for this window."
                                             : "the sensor gave no reading in time."};
}

EnergyOrNot plain_energy(const EnergyTrace& trace, Span window, std::uint64_t needed = min_updates) {
    const TracePoints& points = trace.points();
    if (points.size() < 2) {
        return missing_readings_reason(trace);
    }
    const Span seen{std::max(window.from, points.front().time), std::min(window.to, points.back().time)};
    const std::uint64_t updates = seen.from < seen.to ? updates_in(trace, seen) : 0;
    // A meter of unknown period that shows few changes may be steady, or slow. The margin then covers both.
    const bool is_doubtful = trace.may_be_stale() && updates < needed && window.seconds() > 0.3;
    if (updates < needed && !is_doubtful &&
        (trace.last_problem().empty() || window.to - window.from < needed * period_of(trace))) {
        return Unmeasured{1, fmt::format("too few sensor updates: {} in {:.3g} ms, and {} are needed. Measure for "
                                         "longer (in a case, with --power-time).",
                                         updates, window.seconds() * 1e3, needed)};
    }
    const double unknown = seen.from < seen.to
                               ? gained(points, seen, &TracePoint::unknown) / 1e9 + window.seconds() - seen.seconds()
                               : window.seconds();
    // What a sleeping GPU draws is nothing like what it drew awake, so that cannot be filled in.
    const double max_unknown = window.seconds() / (trace.last_problem() == gpu_asleep ? 100 : 5);
    if (unknown > max_unknown || (updates < needed && !is_doubtful)) {
        return missing_readings_reason(trace);
    }
    Energy energy{window, gained(points, seen, &TracePoint::joules) * window.seconds() / seen.seconds(), 0, updates,
                  unknown > window.seconds() / 1000 || is_doubtful};
    if (!(energy.joules > 0)) {
        return Unmeasured{1, "the sensor reads 0, so it is not connected or cannot resolve this load."};
    }
    double unsure_seconds = unknown;
    for (const std::uint64_t end : {seen.from, seen.to}) {
        unsure_seconds += interpolated(points, end, &TracePoint::slack) / 1e9;
    }
    energy.margin = energy.watts() * unsure_seconds + (is_doubtful ? trace.swing() * window.seconds() : 0);
    return energy;
}

/// Where in a step the energy was spent is not known. The steps around it tell how far the power may have swung.
double edge_margin(const EnergyTrace& trace, std::uint64_t time) {
    const TracePoints& points = trace.points();
    const std::size_t step = step_at(points, time);
    const std::uint64_t length = std::max(points[step].time - points[step - 1].time, period_of(trace));
    const auto watts_from = [&](std::uint64_t start) {
        const Span part{std::max(start, points.front().time), std::min(start + length, points.back().time)};
        return part.from < part.to ? std::optional{gained(points, part, &TracePoint::joules) / part.seconds()}
                                   : std::nullopt;
    };
    const std::uint64_t start = points[step - 1].time;
    const double own = watts_from(start).value_or(0);
    const auto [low, high] = std::minmax(
        {own, watts_from(start - std::min(start, length)).value_or(own), watts_from(start + length).value_or(own)});
    return (high - low) * static_cast<double>(length) / 1e9 / 2;
}

std::optional<Span> between_updates(const TracePoints& points, Span span) {
    const auto first = std::partition_point(
        points.begin(), points.end(), [&](const TracePoint& point) { return point.time < span.from + point.slack; });
    const auto end = std::partition_point(points.begin(), points.end(),
                                          [&](const TracePoint& point) { return point.time <= span.to; });
    return end - first >= 2 ? std::optional{Span{first->time, (end - 1)->time}} : std::nullopt;
}

} // namespace

std::optional<Span> settled_window(const EnergyTrace& trace, Span load) {
    // A power reading describes the period before it.
    return between_updates(trace.points(),
                           {load.from + settling_ns + (trace.is_counter() ? 0 : period_of(trace)), load.to});
}

EnergyOrNot steady_energy(const EnergyTrace& trace, Span window) {
    EnergyOrNot result = plain_energy(trace, window);
    if (auto* const energy = std::get_if<Energy>(&result)) {
        std::vector<Number> parts;
        for (const auto& part : power_series(trace, window, 8)) {
            parts.emplace_back(part.second);
        }
        const auto count = static_cast<double>(parts.size());
        energy->margin += parts.size() < 2
                              ? 0
                              : (2 + 4 / (count - 1)) * statistics::stddev(parts) / std::sqrt(count) * window.seconds();
    }
    return result;
}

EnergyOrNot two_phase_energy(const EnergyTrace& trace, Span first, Span second) {
    std::vector<Energy> halves;
    for (Span half : {first, second}) {
        // Any whole number of a slow counter's steps holds whole iterations. A faster rail can follow their bounds.
        if (trace.is_counter() && period_of(trace) >= settling_ns) {
            half = between_updates(trace.points(), half).value_or(half);
        }
        EnergyOrNot result = plain_energy(trace, half, 2);
        if (!std::holds_alternative<Energy>(result)) {
            return result;
        }
        halves.push_back(std::get<Energy>(result));
    }
    const Energy& a = halves.front();
    const Energy& b = halves.back();
    const Span window{a.window.from, a.window.to + (b.window.to - b.window.from)};
    return Energy{window, (a.watts() + b.watts()) / 2 * window.seconds(),
                  a.margin + b.margin + std::fabs(a.watts() - b.watts()) / 2 * window.seconds(), a.updates + b.updates,
                  a.is_partly_guessed || b.is_partly_guessed};
}

EnergyOrNot whole_energy(const EnergyTrace& trace, Span window) {
    EnergyOrNot result = plain_energy(trace, window);
    if (auto* const energy = std::get_if<Energy>(&result)) {
        energy->margin += edge_margin(trace, window.from) + edge_margin(trace, window.to);
    }
    return result;
}

std::vector<std::pair<double, double>> power_series(const EnergyTrace& trace, Span window, std::size_t most) {
    const TracePoints& points = trace.points();
    std::vector<std::pair<double, double>> series;
    if (points.size() < 2) {
        return series;
    }
    const std::uint64_t length = window.to - window.from;
    const std::uint64_t steps = step_at(points, window.to) - step_at(points, window.from);
    const std::uint64_t count = std::clamp<std::uint64_t>(std::min(length / period_of(trace), steps), 1, most);
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t start = window.from + length / count * i;
        const Span part{std::max(start, points.front().time), std::min(start + length / count, points.back().time)};
        if (part.from < part.to && gained(points, part, &TracePoint::unknown) / 1e9 < part.seconds() / 2) {
            series.emplace_back(seconds_between(window.from, start),
                                gained(points, part, &TracePoint::joules) / part.seconds());
        }
    }
    return series;
}

} // namespace clgauge::detail
