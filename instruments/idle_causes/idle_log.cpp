#include "instruments/idle_causes/idle_log.hpp"

#include <algorithm>

namespace clgauge::detail {

IdleCause IdleLog::Sweep::cause(bool kernel_is_next) const {
    const bool waits = is_in(Span::wait) || is_in(Span::blocking_transfer_call);
    // A wait is not over while a command has yet to start, so that time goes to the command which starts next.
    const bool awaits_start = waits && is_in(Span::queued);
    const bool awaits_kernel = awaits_start && kernel_is_next;
    if (is_in(Span::build)) {
        return IdleCause::building;
    }
    if (is_in(Span::allocation)) {
        return IdleCause::allocating;
    }
    if (is_in(Span::transfer_call) || (!awaits_kernel && (awaits_start || is_in(Span::blocking_transfer_call)))) {
        return IdleCause::transferring;
    }
    if (is_in(Span::launch_call) || awaits_kernel) {
        return IdleCause::launching;
    }
    return waits ? IdleCause::waking : IdleCause::host_code;
}

void IdleLog::Sweep::note_progress(std::uint64_t time) {
    constexpr std::size_t most = 1024;
    if (advances++ % advances_a_note != 0) {
        return;
    }
    if (times.progress.size() == most) {
        for (std::size_t i = 1; i < most / 2; ++i) {
            times.progress[i] = times.progress[2 * i];
        }
        times.progress.resize(most / 2);
        advances_a_note *= 2;
    }
    times.progress.emplace_back(time, times.causes);
}

void IdleLog::Sweep::advance(std::uint64_t time, const Window& window, bool kernel_is_next) {
    const std::uint64_t from = std::max(settled, window.from);
    const std::uint64_t to = std::min(time, window.until);
    settled = std::max(settled, time);
    if (to <= from) {
        return;
    }
    const bool is_busy = is_in(Span::kernel_runs) || is_in(Span::transfer_runs);
    (is_busy ? times.busy : times.causes[index_of(cause(kernel_is_next))]) += to - from;
    if (is_in(Span::build) || is_in(Span::wait) || is_in(Span::blocking_transfer_call)) {
        times.in_builds_and_waits += to - from;
    }
    note_progress(to);
    has_seen_a_run = has_seen_a_run || is_busy;
    times.blind += window.begins_midway && !has_seen_a_run ? to - from : 0;
}

void IdleLog::Sweep::pass(const std::vector<Edge>& edges, std::size_t count, const Window& window) {
    const auto starts_a_run = [](const Edge& edge) { return edge.opens && edge.span <= Span::transfer_runs; };
    auto next_run = edges.begin();
    for (auto edge = edges.begin(); edge != edges.begin() + static_cast<std::ptrdiff_t>(count); ++edge) {
        next_run = std::find_if(std::max(next_run, edge), edges.end(), starts_a_run);
        advance(edge->time, window, next_run != edges.end() && next_run->span == Span::kernel_runs);
        open[index_of(edge->span)] += edge->opens ? 1 : -1;
    }
}

void IdleLog::sort(std::vector<Edge>& edges, std::size_t sorted) {
    // Ties are broken by the span, so that the result does not depend on the order in which events came.
    const auto is_earlier = [](const Edge& a, const Edge& b) {
        return a.time != b.time ? a.time < b.time : a.span < b.span;
    };
    const auto middle = edges.begin() + static_cast<std::ptrdiff_t>(sorted);
    std::sort(middle, edges.end(), is_earlier);
    std::inplace_merge(edges.begin(), middle, edges.end(), is_earlier);
}

void IdleLog::add(Span span, std::uint64_t from, std::uint64_t to) {
    if (to <= from) {
        return;
    }
    const std::uint64_t missed_from = std::max(from, window_.from);
    const std::uint64_t missed_to = std::min({to, sweep_.settled, window_.until});
    // The spans of queued commands overlap each other, and would count the same time many times over.
    sweep_.times.late += missed_to > missed_from && span != Span::queued ? missed_to - missed_from : 0;
    held_.push_back({from, span, true});
    held_.push_back({to, span, false});
    if (held_.size() >= held_limit_) {
        const std::size_t half = held_.size() / 2;
        sort(held_, sorted_);
        sweep_.pass(held_, half, window_);
        held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(half));
        sorted_ = held_.size();
    }
}

void IdleLog::command(const CommandEvent& event) {
    const bool is_kernel = event.label->kind == CommandKind::kernel;
    add(is_kernel      ? Span::launch_call
        : event.blocks ? Span::blocking_transfer_call
                       : Span::transfer_call,
        event.from, event.to);
    if (const std::optional<Execution>& run = event.execution ? event.execution : event.batch) {
        add(Span::queued, event.blocks ? event.from : event.to, run->start);
        add(is_kernel ? Span::kernel_runs : Span::transfer_runs, run->start, run->end);
    }
}

void IdleLog::call(const CallEvent& event) {
    if (event.phase == Phase::building || event.phase == Phase::waiting) {
        add(event.phase == Phase::building ? Span::build : Span::wait, event.from, event.to);
    } else if (event.function == Function::clFlush) {
        add(Span::launch_call, event.from, event.to);
    } else if (event.function && is_about_memory(*event.function)) {
        add(Span::allocation, event.from, event.to);
    }
}

void IdleLog::overflowed(std::uint64_t dropped, std::uint64_t stalled_ns) {
    sweep_.times.dropped_events += dropped;
    sweep_.times.stalled += stalled_ns;
}

IdleTimes IdleLog::times_until(std::uint64_t end) const {
    std::vector<Edge> edges = held_;
    sort(edges, sorted_);
    Window window = window_;
    window.until = std::min(window.until, end);
    Sweep sweep = sweep_;
    sweep.pass(edges, edges.size(), window);
    sweep.advance(end, window, false);
    return sweep.times;
}

} // namespace clgauge::detail
