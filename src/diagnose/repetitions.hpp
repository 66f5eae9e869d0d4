// Finds every stretch of a queue's commands in which one pattern comes again and again.
#pragma once

#include "record/history.hpp"

namespace clgauge::detail {

/// Holds commands of one passage that repeat exactly, at least three times. `begin` and `end` index the passage.
struct Streak {
    const Passage* passage;
    std::size_t begin;
    std::size_t end;
};

/// Holds the streaks of one pattern, which only a few other commands or unkept ones divide.
struct Repetition {
    const QueueHistory* queue = nullptr;
    std::size_t length = 0; ///< The pattern has so many commands.
    std::vector<Streak> streaks;
    std::uint64_t repeats = 0;
    std::uint64_t commands = 0; ///< The queue had so many from the start to the end.
    std::uint64_t start = 0;    ///< This and `end` are steady ns.
    std::uint64_t end = 0;
    bool estimated = false; ///< `repeats` rests on a guess about commands that were not kept.

    const CommandType& type_at(std::size_t place) const {
        return queue->types[streaks.front().passage->types[streaks.front().begin + place]];
    }
};

/// Returns inner and outer repetitions alike, but none that chance could have made.
std::vector<Repetition> repetitions_of(const QueueHistory& queue);

} // namespace clgauge::detail
