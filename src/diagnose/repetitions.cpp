// Finds exact streaks, joins those of one pattern, and counts their repeats across what was not kept.
#include "diagnose/repetitions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clgauge::detail {
namespace {

constexpr std::size_t least_in_streak = 3;

/// Calls `found` with each streak and the length of its shortest pattern. Those of one length come in order.
template <typename Found>
void for_each_streak(const Passage& passage, Found found) {
    const std::uint32_t* const types = passage.types.data();
    const std::size_t size = passage.types.size();
    std::vector<std::size_t> streak_ends(size); // A shorter pattern goes on from each place to here.
    for (std::size_t length = 1; length * least_in_streak <= size; ++length) {
        // Three repeats always hold two that begin at a multiple of their length.
        for (std::size_t place = 0; place + 2 * length <= size; place += length) {
            if (types[place] != types[place + length] || streak_ends[place] >= place + 2 * length ||
                !std::equal(types + place, types + place + length, types + place + length)) {
                continue;
            }
            std::size_t begin = place;
            std::size_t end = place + 2 * length;
            while (begin > 0 && types[begin - 1] == types[begin - 1 + length]) {
                --begin;
            }
            while (end < size && types[end] == types[end - length]) {
                ++end;
            }
            for (std::size_t i = begin; i < end; ++i) {
                streak_ends[i] = std::max(streak_ends[i], end);
            }
            if (end - begin >= least_in_streak * length) {
                found(Streak{&passage, begin, end}, length);
            }
            place = (end - length) / length * length;
        }
    }
}

/// Hashes the pairs of neighbours in a pattern, so that it does not matter where the pattern is taken to begin.
std::uint64_t pattern_hash(const Streak& streak, std::size_t length) {
    std::uint64_t sum = 0;
    for (std::size_t i = streak.begin; i < streak.begin + length; ++i) {
        const std::uint64_t pair = (std::uint64_t{streak.passage->types[i]} << 32U) + streak.passage->types[i + 1] + 1;
        const std::uint64_t mixed = pair * 0x9E3779B97F4A7C15;
        sum += (mixed ^ (mixed >> 29U)) * 0xBF58476D1CE4E5B9;
    }
    return sum;
}

/// Returns how many other commands may follow or precede a streak before its repetition counts as over.
std::size_t slack_of(const Streak& streak) {
    return (streak.end - streak.begin) / 2;
}

bool continues(const Repetition& repetition, const Streak& next) {
    const Streak& last = repetition.streaks.back();
    const std::size_t slack = std::max(slack_of(last), slack_of(next));
    if (last.passage == next.passage) {
        return next.begin <= last.end + std::min(slack, std::max(slack_of(last), 4 * repetition.length));
    }
    const std::size_t between = last.passage->types.size() - last.end + next.begin;
    return last.passage + 1 == next.passage && between <= slack + 2 * least_in_streak * repetition.length;
}

/// Says whether the commands, drawn at random as often as each type comes, would hardly ever repeat for so long.
bool is_beyond_chance(const Repetition& repetition, const std::vector<double>& counts, double kept) {
    double covered = 0;
    double longest = 0;
    for (const Streak& streak : repetition.streaks) {
        covered += static_cast<double>(streak.end - streak.begin);
        longest = std::max(longest, static_cast<double>(streak.end - streak.begin));
    }
    const Streak& first = repetition.streaks.front();
    double surprise = 0;
    for (std::size_t i = first.begin; i < first.begin + repetition.length; ++i) {
        surprise += std::log(kept / counts[first.passage->types[i]]);
    }
    // A pattern that is nearly all there is has nothing to stand out from.
    if (longest >= kept / 2 || covered >= (repetition.length == 1 ? 0.95 : 0.8) * kept) {
        return true;
    }
    // Work that follows no pattern still tends to launch one kernel several times in a row.
    const bool is_one_of_many_bursts =
        repetition.length == 1 && longest < 200 && covered < counts[first.passage->types[first.begin]] / 2;
    return !is_one_of_many_bursts &&
           surprise * (longest / static_cast<double>(repetition.length) - 1) > std::log(kept * 1e4);
}

/// Carries the end on into the commands that were not kept. It takes and returns positions in the queue.
std::uint64_t settle_end(Repetition& repetition, std::uint64_t begin) {
    const Streak& last = repetition.streaks.back();
    const PastCommand& final_command = last.passage->commands[last.end - 1];
    const std::uint64_t seen = last.passage->position + last.end;
    const std::size_t length = repetition.length != 0 ? repetition.length : 1;
    repetition.end = final_command.time + static_cast<std::uint64_t>(final_command.ns);
    const std::size_t left = last.passage->types.size() - last.end;
    if (left > (repetition.streaks.size() > 1 ? slack_of(last) + least_in_streak * length : 0)) {
        return seen;
    }
    std::uint64_t reach = UINT64_MAX; // The pattern cannot outlast the first of its types to end.
    for (std::size_t place = 0; place < length; ++place) {
        reach = std::min(reach, repetition.type_at(place).reach);
    }
    if (reach <= last.passage->end()) {
        return seen;
    }
    for (const Passage& later : repetition.queue->passages) {
        // A passage that is too short for a streak does not show that the repetition is over.
        if (later.position > seen && later.position < reach && later.types.size() >= (least_in_streak + 1) * length) {
            repetition.estimated = true;
            repetition.end = std::max(repetition.end, repetition.end / 2 + later.commands.front().time / 2);
            return seen + (later.position - seen) / 2;
        }
    }
    std::uint64_t end = reach;
    std::uint64_t furthest = reach;
    for (std::size_t place = 0; place < length; ++place) {
        if (const CommandType& type = repetition.type_at(place); type.reach < reach + length) {
            end = std::max(end, type.reach);
            repetition.end = std::max(repetition.end, type.last_end);
        } else {
            furthest = type.reach;
        }
    }
    // A type that goes on after the loop does not show where it ends, so the last repeat is taken to be whole.
    return std::max(end, std::min(furthest, begin + (reach - begin + length - 1) / length * length));
}

void count_repeats(Repetition& repetition) {
    const Streak& first = repetition.streaks.front();
    const Streak& last = repetition.streaks.back();
    const std::uint64_t begin = first.passage->position + first.begin;
    repetition.start = first.passage->commands[first.begin].time;
    repetition.commands = settle_end(repetition, begin) - begin;
    repetition.end = std::max(repetition.end, repetition.start);
    repetition.estimated =
        repetition.estimated || (first.passage != repetition.queue->passages.data() && first.begin < repetition.length);
    if (repetition.streaks.size() == static_cast<std::size_t>(last.passage - first.passage) + 1) {
        repetition.repeats = repetition.commands / repetition.length;
        return;
    }
    // Other commands come in between, perhaps of the pattern's own types. The type that they add least to is counted.
    std::map<std::uint32_t, std::pair<std::uint64_t, std::uint64_t>> in_pattern_and_all;
    for (std::size_t i = first.begin; i < first.begin + repetition.length; ++i) {
        ++in_pattern_and_all[first.passage->types[i]].first;
    }
    std::uint64_t kept = 0;
    for (const Passage* passage = first.passage; passage <= last.passage; ++passage) {
        const std::size_t end = passage == last.passage ? last.end : passage->types.size();
        for (std::size_t i = passage == first.passage ? first.begin : 0; i < end; ++i, ++kept) {
            ++in_pattern_and_all[passage->types[i]].second;
        }
    }
    std::uint64_t repeats = UINT64_MAX;
    for (const auto& [type, counts] : in_pattern_and_all) {
        repeats = counts.first != 0 ? std::min(repeats, counts.second / counts.first) : repeats;
    }
    repetition.estimated = repetition.estimated || kept != repetition.commands;
    repetition.repeats = repeats * repetition.commands / std::max<std::uint64_t>(kept, 1);
}

} // namespace

std::vector<Repetition> repetitions_of(const QueueHistory& queue) {
    std::vector<double> counts(queue.types.size());
    double kept = 0;
    std::map<std::pair<std::size_t, std::uint64_t>, std::vector<Repetition>> by_pattern;
    for (const Passage& passage : queue.passages) {
        for (const std::uint32_t type : passage.types) {
            ++counts[type];
            ++kept;
        }
        for_each_streak(passage, [&](const Streak& streak, std::size_t length) {
            std::vector<Repetition>& alike = by_pattern[{length, pattern_hash(streak, length)}];
            if (alike.empty() || !continues(alike.back(), streak)) {
                alike.push_back({&queue, length, {}});
            }
            alike.back().streaks.push_back(streak);
        });
    }
    std::vector<Repetition> repetitions;
    for (auto& [pattern, alike] : by_pattern) {
        for (Repetition& repetition : alike) {
            if (is_beyond_chance(repetition, counts, kept)) {
                count_repeats(repetition);
                repetitions.push_back(std::move(repetition));
            }
        }
    }
    return repetitions;
}

} // namespace clgauge::detail
