// Chooses the loop among the repetitions of all queues, and works out what one repeat holds.
#include "diagnose/loop.hpp"

#include "diagnose/repetitions.hpp"
#include "diagnose/typical_repeat.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clgauge::detail {
namespace {

double time_between(std::uint64_t from, std::uint64_t to) {
    return static_cast<double>(to - std::min(from, to));
}

std::uint64_t nearest_whole(double value) {
    return static_cast<std::uint64_t>(std::llround(value));
}

std::size_t count_in_pattern(const Repetition& repetition, CommandKind kind) {
    std::size_t count = 0;
    for (std::size_t place = 0; place < repetition.length; ++place) {
        count += repetition.type_at(place).kind == kind ? 1U : 0U;
    }
    return count;
}

/// Holds what all the queues of a process did.
struct WholeHistory {
    double commands = 0;
    std::uint64_t start = UINT64_MAX;
    std::uint64_t end = 0;
    bool has_launches = false;

    void add(const QueueHistory& queue) {
        std::uint64_t reach = 0;
        for (const CommandType& type : queue.types) {
            reach = std::max(reach, type.reach);
            end = std::max(end, type.last_end);
            has_launches = has_launches || type.kind == CommandKind::kernel;
        }
        commands += static_cast<double>(reach);
        start = queue.passages.empty() ? start : std::min(start, queue.passages.front().commands.front().time);
    }

    /// A short burst in other work is no phase of the program, and neither are the uploads before its launches.
    bool has_as_phase(const Repetition& repetition) const {
        return (!has_launches || count_in_pattern(repetition, CommandKind::kernel) != 0) &&
               (static_cast<double>(repetition.commands) >= commands / 20 ||
                time_between(repetition.start, repetition.end) >= time_between(start, end) / 20);
    }
};

/// Says whether `outer` is the frame that `inner` is a part of, and not `inner` with something that comes now and then.
bool is_frame_around(const Repetition& outer, const Repetition& inner) {
    const std::size_t launches = count_in_pattern(inner, CommandKind::kernel);
    // Libraries map buffers for their own ends, so a map ends a frame only where nothing around it reads.
    const bool reads_back =
        count_in_pattern(inner, CommandKind::read) != 0 ||
        (count_in_pattern(inner, CommandKind::map) != 0 && count_in_pattern(outer, CommandKind::read) == 0);
    const double ratio = static_cast<double>(inner.repeats) / static_cast<double>(outer.repeats);
    if ((launches != 0 && reads_back) || ratio < 1.5) {
        return false;
    }
    if (outer.queue != inner.queue) { // Queues that keep no step with each other have loops of their own.
        return std::abs(ratio - std::round(ratio)) <= ratio * (0.01 + 1 / static_cast<double>(outer.repeats));
    }
    const std::size_t times = outer.length / inner.length;
    return inner.length == 1 || outer.length != times * inner.length + 1 ||
           count_in_pattern(outer, CommandKind::kernel) != times * launches + 1;
}

const Repetition* choose_repetition(const std::vector<Repetition>& repetitions, const WholeHistory& whole) {
    const auto span = [](const Repetition& each) { return time_between(each.start, each.end); };
    const Repetition* longest = nullptr;
    for (const Repetition& each : repetitions) {
        longest = whole.has_as_phase(each) && (longest == nullptr || span(each) > span(*longest)) ? &each : longest;
    }
    if (longest == nullptr) {
        return nullptr;
    }
    std::vector<const Repetition*> nested;
    for (const Repetition& each : repetitions) {
        if (time_between(std::max(each.start, longest->start), std::min(each.end, longest->end)) >=
            0.6 * span(*longest)) {
            nested.push_back(&each);
        }
    }
    std::stable_sort(nested.begin(), nested.end(), [](auto* a, auto* b) { return a->repeats > b->repeats; });
    const Repetition* chosen = nullptr;
    for (const Repetition* each : nested) {
        chosen = (chosen == nullptr ? whole.has_as_phase(*each) : is_frame_around(*each, *chosen)) ? each : chosen;
    }
    return chosen;
}

/// Takes pairs of a value and its weight, of which there is at least one.
double weighted_middle(std::vector<std::pair<double, double>>& values) {
    std::sort(values.begin(), values.end());
    double rest = 0;
    for (const auto& value : values) {
        rest += value.second / 2;
    }
    auto middle = values.begin();
    while ((rest -= middle->second) > 0) {
        ++middle;
    }
    return rest == 0 ? (middle->first + middle[1].first) / 2 : middle->first;
}

/// Takes the device's stamps, which keep the true pace however far ahead the host enqueues.
std::optional<double> median_period(const Repetition& repetition) {
    std::vector<std::pair<double, double>> periods;
    for (const Streak& streak : repetition.streaks) {
        const std::vector<PastCommand>& commands = streak.passage->commands;
        for (std::size_t place = streak.begin; place < streak.begin + repetition.length; ++place) {
            std::uint64_t previous = 0;
            double repeats = 0; // Under --sample, many may lie between two stamps.
            for (std::size_t i = place; i < streak.end; i += repetition.length, ++repeats) {
                if (commands[i].stamp != 0) {
                    if (previous != 0) {
                        periods.emplace_back(time_between(previous, commands[i].stamp) / repeats, repeats);
                    }
                    previous = commands[i].stamp;
                    repeats = 0;
                }
            }
        }
    }
    return periods.size() + 1 >= least_repeats ? std::optional{weighted_middle(periods)} : std::nullopt;
}

/// Leaves to the start-up those first repeats that are far slower than the rest, as when they build programs.
void drop_warm_up(Repetition& repetition, double period) {
    Streak& first = repetition.streaks.front();
    const double limit = period * (4 + static_cast<double>(repetition.repeats) / 50);
    for (std::size_t repeat = 1; repeat <= 3 && repetition.repeats > least_repeats; ++repeat) {
        const std::size_t next = first.begin + repetition.length;
        if (next + repetition.length > first.end ||
            time_between(repetition.start, first.passage->commands[next].time) < limit) {
            return;
        }
        first.begin = next;
        repetition.start = first.passage->commands[next].time;
        repetition.commands -= repetition.length;
        --repetition.repeats;
    }
}

/// Adds up the commands of one repeat.
class RepeatContents {
public:
    explicit RepeatContents(const Repetition& repetition) : repetition_(repetition) {
        const Streak& first = repetition.streaks.front();
        const Streak& last = repetition.streaks.back();
        const std::size_t final_repeat = last.end - repetition.length;
        const std::size_t end = final_repeat - (&first == &last ? (final_repeat - first.begin) % repetition.length : 0);
        to_ = last.passage->commands[end].time;
        const std::uint64_t commands = last.passage->position + end - first.passage->position - first.begin;
        repeats_ = std::max(1.0, std::round(static_cast<double>(commands) * static_cast<double>(repetition.repeats) /
                                            static_cast<double>(repetition.commands)));
    }

    /// Returns false if too little is known of the queue at the time of the loop.
    bool add(const QueueHistory& queue) {
        std::vector<Total> totals(queue.types.size());
        double unseen = 0;
        for (const Passage& passage : queue.passages) {
            for (std::size_t i = 0; i < passage.types.size(); ++i) {
                if (const PastCommand& command = passage.commands[i];
                    command.time >= repetition_.start && command.time < to_) {
                    totals[passage.types[i]].add(command);
                    note(queue, command);
                }
            }
            unseen += time_between(std::max(passage.commands.back().time, repetition_.start),
                                   std::min(end_of_gap(queue, passage), to_));
        }
        if (&queue == repetition_.queue) {
            add_pattern(totals);
            return true;
        }
        const double seen = 1 - unseen / std::max(time_between(repetition_.start, to_), 1.0);
        estimated_ = estimated_ || unseen > 0;
        for (std::size_t type = 0; type < totals.size() && seen > 0; ++type) {
            const Total& total = totals[type];
            if (const double calls = total.calls / seen / repeats_; calls >= 0.5) {
                add_part(queue.types[type], calls, total.mean());
            }
        }
        return seen > 0;
    }

    void write_into(Loop& loop) {
        double transfer_ns = 0;
        double kernel_ns = 0;
        for (const auto& [key, total] : parts_) {
            const bool is_kernel = key.first == CommandKind::kernel;
            (is_kernel ? loop.launches : loop.transfers) += nearest_whole(total.calls);
            (is_kernel ? kernel_ns : transfer_ns) += total.ns;
            if (is_kernel && !lacks_times_) {
                loop.kernels.push_back({key.second, nearest_whole(total.calls), nearest_whole(total.ns)});
            }
        }
        std::stable_sort(loop.kernels.begin(), loop.kernels.end(), [](auto& a, auto& b) { return a.ns > b.ns; });
        loop.times_estimated = estimated_;
        if (lacks_times_) {
            return;
        }
        loop.kernels_ns = nearest_whole(kernel_ns);
        loop.transfers_ns = nearest_whole(transfer_ns);
        const double share = unoverlapped_share();
        // Sampling hides how commands overlap.
        if (!has_other_device_ && !(has_untimed_ && (has_other_queue_ || share < 1))) {
            loop.busy_ns = std::min(nearest_whole((kernel_ns + transfer_ns) * share), loop.period_ns);
        }
    }

private:
    struct Total {
        double calls = 0;
        double timed = 0;
        double ns = 0;

        void add(const PastCommand& command) {
            *this = {calls + 1, timed + (command.stamp != 0 ? 1 : 0), ns + command.ns};
        }
        std::optional<double> mean() const { return timed > 0 ? std::optional{ns / timed} : std::nullopt; }
    };

    /// Returns until when commands that were not kept follow the passage, or 0 if none do.
    static std::uint64_t end_of_gap(const QueueHistory& queue, const Passage& passage) {
        if (&passage != &queue.passages.back()) {
            return (&passage)[1].commands.front().time;
        }
        std::uint64_t end = 0;
        for (const CommandType& type : queue.types) {
            end = type.reach > passage.end() ? std::max(end, type.last_end) : end;
        }
        return end;
    }

    void note(const QueueHistory& queue, const PastCommand& command) {
        has_other_queue_ = has_other_queue_ || &queue != repetition_.queue;
        has_other_device_ = has_other_device_ || queue.device != repetition_.queue->device;
        if (command.stamp != 0) {
            intervals_.emplace_back(command.stamp, command.stamp + nearest_whole(command.ns));
        } else {
            has_untimed_ = estimated_ = true;
        }
    }

    void add_part(const CommandType& type, double calls, std::optional<double> ns) {
        Total& part = parts_[{type.kind, type.name}];
        part.calls += calls;
        part.ns += calls * ns.value_or(0);
        lacks_times_ = lacks_times_ || !ns;
    }

    /// The commands count with their means in the middle half of the repeats. Their own medians would add up to less
    /// than the median repeat holds. Under --sample hardly any repeat is timed whole, so all count.
    void add_pattern(const std::vector<Total>& totals) {
        const std::size_t length = repetition_.length;
        const Streak& first = repetition_.streaks.front();
        const std::uint32_t* const pattern = first.passage->types.data() + first.begin;
        std::vector<std::pair<double, const PastCommand*>> repeats;
        bool is_whole = true;
        for (const Streak& streak : repetition_.streaks) { // A streak may begin anywhere in the pattern.
            const std::uint32_t* const types = streak.passage->types.data();
            const auto* const found = std::search(types + streak.begin, types + streak.end, pattern, pattern + length);
            for (auto i = static_cast<std::size_t>(found - types); i + length <= streak.end; i += length) {
                const PastCommand* const commands = &streak.passage->commands[i];
                Total total;
                std::for_each(commands, commands + length, [&](const PastCommand& each) { total.add(each); });
                is_whole = is_whole && total.timed == total.calls;
                repeats.emplace_back(total.ns, commands);
            }
        }
        std::stable_sort(repeats.begin(), repeats.end(), [](auto& a, auto& b) { return a.first < b.first; });
        const std::size_t left_out = is_whole ? repeats.size() / 4 : 0;
        for (std::size_t place = 0; place < length; ++place) {
            Total total;
            for (std::size_t i = left_out; i < repeats.size() - left_out; ++i) {
                total.add(repeats[i].second[place]);
            }
            add_part(repetition_.type_at(place), 1, total.timed > 0 ? total.mean() : totals[pattern[place]].mean());
        }
    }

    double unoverlapped_share() {
        std::sort(intervals_.begin(), intervals_.end());
        double sum = 0;
        double busy = 0;
        std::uint64_t covered = 0;
        for (const auto& [start, end] : intervals_) {
            sum += time_between(start, end);
            busy += time_between(std::max(start, covered), end);
            covered = std::max(covered, end);
        }
        return sum > 0 ? busy / sum : 1;
    }

    const Repetition& repetition_;
    std::uint64_t to_ = 0; ///< From the loop's start to this steady time, it made `repeats_` whole repeats.
    double repeats_ = 1;
    std::map<std::pair<CommandKind, std::string>, Total> parts_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> intervals_;
    bool estimated_ = false;
    bool lacks_times_ = false;
    bool has_untimed_ = false;
    bool has_other_queue_ = false;
    bool has_other_device_ = false;
};

} // namespace

std::optional<Loop> find_loop(const History& history, std::uint64_t origin, const Steps* steps) {
    WholeHistory whole;
    std::vector<Repetition> repetitions;
    for (const QueueHistory& queue : history.queues) {
        whole.add(queue);
        for (Repetition& repetition : repetitions_of(queue)) {
            if (repetition.repeats >= least_repeats) {
                repetitions.push_back(std::move(repetition));
            }
        }
    }
    const Repetition* const chosen = choose_repetition(repetitions, whole);
    const std::optional<double> period = chosen != nullptr ? median_period(*chosen) : std::nullopt;
    if (!period || *period < 1) {
        return std::nullopt;
    }
    Repetition steady = *chosen;
    drop_warm_up(steady, *period);
    Loop loop;
    loop.repeats = steady.repeats;
    loop.repeats_estimated = steady.estimated;
    loop.start_ns = steady.start - std::min(steady.start, origin);
    loop.end_ns = steady.end - std::min(steady.end, origin);
    loop.period_ns = nearest_whole(*period);
    RepeatContents contents{steady};
    for (const QueueHistory& queue : history.queues) {
        if (!contents.add(queue)) {
            return std::nullopt;
        }
    }
    contents.write_into(loop);
    loop.typical = typical_repeat(history, steady, loop, origin, steps);
    return loop;
}

std::optional<double> idle_share(const Loop& loop) {
    if (!loop.busy_ns || loop.period_ns == 0) {
        return std::nullopt;
    }
    return time_between(*loop.busy_ns, loop.period_ns) / static_cast<double>(loop.period_ns);
}

bool is_mostly_idle(const Loop& loop) {
    return idle_share(loop).value_or(0) > 0.5;
}

} // namespace clgauge::detail
