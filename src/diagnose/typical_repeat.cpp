#include "diagnose/typical_repeat.hpp"

#include "results/sites.hpp"

#include <algorithm>
#include <tuple>

namespace clgauge::detail {
namespace {

/// These name the values of `StepKind`.
constexpr std::array repeat_step_names{
    "kernel",       "write",         "read",           "map",   "on_device",   "migrate",        "wait",
    "allocate",     "release",       "create_program", "build", "use_program", "create_context", "release_context",
    "create_queue", "release_queue", "other"};
static_assert(repeat_step_names.size() == index_of(StepKind::other) + 1);

std::uint64_t distance_apart(std::uint64_t a, std::uint64_t b) {
    return std::max(a, b) - std::min(a, b);
}

std::uint64_t steady_end_of(const PastCommand& command) {
    return command.time + static_cast<std::uint64_t>(command.ns);
}

/// Holds the steady times between which one repeat ran.
struct RepeatWindow {
    std::uint64_t from = 0;
    std::uint64_t to = 0;

    bool overlaps(std::uint64_t start, std::uint64_t end) const { return start < to && end > from; }
    std::int64_t offset_of(std::uint64_t time) const { return static_cast<std::int64_t>(time - from); }
};

/// Returns the repeats that were timed whole. Each runs from the end of one pattern to the end of the next, so that the
/// calls that launch its first command lie in it.
std::vector<RepeatWindow> timed_repeats(const Repetition& repetition) {
    const auto is_timed = [](const PastCommand& command) { return command.stamp != 0; };
    const std::size_t length = repetition.length;
    const Streak& first = repetition.streaks.front();
    const std::uint32_t* const pattern = first.passage->types.data() + first.begin;
    std::vector<RepeatWindow> windows;
    for (const Streak& streak : repetition.streaks) { // A streak may begin anywhere in the pattern.
        const std::uint32_t* const types = streak.passage->types.data();
        const auto* const found = std::search(types + streak.begin, types + streak.end, pattern, pattern + length);
        for (auto i = static_cast<std::size_t>(found - types) + length; i + length <= streak.end; i += length) {
            const PastCommand* const before = &streak.passage->commands[i - 1];
            const RepeatWindow window{steady_end_of(*before), steady_end_of(before[length])};
            if (window.from < window.to && std::all_of(before, before + length + 1, is_timed)) {
                windows.push_back(window);
            }
        }
    }
    return windows;
}

/// Says whether the queue may have run commands in the window that were not kept.
bool has_unkept_commands(const QueueHistory& queue, const RepeatWindow& window) {
    for (std::size_t i = 1; i < queue.passages.size(); ++i) {
        if (window.overlaps(steady_end_of(queue.passages[i - 1].commands.back()),
                            queue.passages[i].commands.front().time)) {
            return true;
        }
    }
    return !queue.passages.empty() && std::any_of(queue.types.begin(), queue.types.end(), [&](const CommandType& type) {
        const Passage& last = queue.passages.back();
        return type.reach > last.end() && window.overlaps(steady_end_of(last.commands.back()), type.last_end);
    });
}

/// Returns false if a command in the window was not kept or not timed, since the device would seem idle then.
bool add_history(TypicalRepeat& repeat, const History& history, const RepeatWindow& window) {
    std::uint32_t lane = 0;
    for (const QueueHistory& queue : history.queues) {
        if (has_unkept_commands(queue, window)) {
            return false;
        }
        for (const Passage& passage : queue.passages) {
            for (std::size_t i = 0; i < passage.commands.size(); ++i) {
                const PastCommand& command = passage.commands[i];
                if (!window.overlaps(command.time, steady_end_of(command))) {
                    continue;
                }
                if (command.stamp == 0) {
                    return false;
                }
                const CommandType& type = queue.types[passage.types[i]];
                repeat.commands.push_back({command_kind_names[index_of(type.kind) % command_kind_names.size()],
                                           type.kind == CommandKind::kernel ? type.name : "", lane,
                                           window.offset_of(command.time), static_cast<std::uint64_t>(command.ns)});
            }
        }
        ++lane;
    }
    return true;
}

/// Returns the steady time up to which the steps hold every call.
std::uint64_t end_of_whole_steps(const Steps& steps) {
    std::uint64_t end = 0;
    for (const Step& step : steps.kept) {
        end = step.origin.number <= steps.whole_until ? std::max({end, step.to, step.end}) : end;
    }
    return steps.has_gaps ? 0 : end;
}

/// Takes the commands from the steps too, since those are on the host's clock more exactly than the history is. The
/// window moves by that difference, so that it still begins as a command ends.
void add_steps(TypicalRepeat& repeat, const Steps& steps, RepeatWindow window) {
    std::uint64_t from = 0;
    for (const Step& step : steps.kept) {
        from = distance_apart(step.end, window.from) < distance_apart(from, window.from) ? step.end : from;
    }
    window = {from, from + repeat.ns};
    repeat.commands.clear();
    for (const Step& step : steps.kept) {
        const auto add = [&](std::vector<RepeatEvent>& events, std::uint32_t lane, std::uint64_t start,
                             std::uint64_t end) {
            if (!window.overlaps(start, end)) {
                return;
            }
            const auto launch = step.kind == StepKind::launch ? steps.launches.find(step.label) : steps.launches.end();
            const auto place = steps.places.find(step.origin.stack);
            const std::optional<Site> site = place != steps.places.end() ? place->second.site : std::nullopt;
            events.push_back({repeat_step_names[index_of(step.kind)],
                              launch != steps.launches.end() ? launch->second.kernel : "", lane,
                              window.offset_of(start), end - std::min(start, end), site ? short_site_text(*site) : ""});
        };
        add(repeat.calls, step.thread, step.from, step.to);
        add(repeat.commands, step.queue, step.start, step.end);
    }
}

/// Puts the events in order, cuts both lists at the same time if one is too long, and numbers the lanes from 0.
void trim_repeat(TypicalRepeat& repeat) {
    auto shown = static_cast<std::int64_t>(repeat.ns);
    for (std::vector<RepeatEvent>* const events : {&repeat.commands, &repeat.calls}) {
        std::stable_sort(events->begin(), events->end(), [](auto& a, auto& b) { return a.start_ns < b.start_ns; });
        if (events->size() > TypicalRepeat::most_events) {
            shown = std::min(shown, (*events)[TypicalRepeat::most_events].start_ns);
        }
    }
    for (std::vector<RepeatEvent>* const events : {&repeat.commands, &repeat.calls}) {
        const auto is_shown = [&](const RepeatEvent& event) { return event.start_ns < shown; };
        events->erase(std::partition_point(events->begin(), events->end(), is_shown), events->end());
        std::map<std::uint32_t, std::uint32_t> lanes;
        for (RepeatEvent& event : *events) {
            event.lane = lanes.try_emplace(event.lane, static_cast<std::uint32_t>(lanes.size())).first->second;
        }
    }
    repeat.shown_ns = static_cast<std::uint64_t>(std::max<std::int64_t>(shown, 0));
}

} // namespace

std::optional<TypicalRepeat> typical_repeat(const History& history, const Repetition& repetition, const Loop& loop,
                                            std::uint64_t origin, const Steps* steps) {
    const std::uint64_t steps_end = steps != nullptr ? end_of_whole_steps(*steps) : 0;
    const auto deviation = [&](const RepeatWindow& window) {
        return distance_apart(window.to - window.from, loop.period_ns);
    };
    std::vector<RepeatWindow> windows = timed_repeats(repetition);
    // The few repeats that sampling times whole are mostly the first, which may be unlike the rest.
    const auto is_unlike = [&](const RepeatWindow& window) {
        return loop.times_estimated && deviation(window) > loop.period_ns / 4;
    };
    windows.erase(std::remove_if(windows.begin(), windows.end(), is_unlike), windows.end());

    // Each try reads the whole history, so only the best few are tried. Those with the host's calls come first.
    constexpr std::size_t most_tries = 16;
    const auto rank = [&](const RepeatWindow& window) {
        return std::tuple{window.to > steps_end, deviation(window), window.from};
    };
    const auto tried = windows.begin() + static_cast<std::ptrdiff_t>(std::min(windows.size(), most_tries));
    std::partial_sort(windows.begin(), tried, windows.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
    for (auto window = windows.begin(); window != tried; ++window) {
        TypicalRepeat repeat{window->from - std::min(window->from, origin), window->to - window->from};
        if (add_history(repeat, history, *window)) {
            if (steps != nullptr && window->to <= steps_end) {
                add_steps(repeat, *steps, *window);
            }
            trim_repeat(repeat);
            return repeat;
        }
    }
    return std::nullopt;
}

} // namespace clgauge::detail
