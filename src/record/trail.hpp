// Writes a queue's trail. The first 131,072 commands are all kept, and then ever rarer excerpts replace older ones.
#pragma once

#include "record/ledger.hpp"

namespace clgauge::detail {

/// Commands join the trail as they are booked, which costs a launch nothing. Under --sample most are never booked, so
/// they join it as they are enqueued, and get their stamps later. Only one thread at a time may call a writer.
class TrailWriter {
public:
    /// Adds a run of finished commands of one tally. A command that has no time has an interval of zeros.
    void add(Ledger& ledger, ledger::Tally& tally, const ledger::Interval* first, const ledger::Interval* last,
             std::uint64_t not_before) {
        const auto count = static_cast<std::uint64_t>(last - first);
        if (last[-1].end >= due_ || tally.reach.commands == 0 || open_ != nullptr) {
            keep(ledger, tally, first, last, not_before);
        }
        tally.reach.commands = count_ += count;
        tally.reach.end = std::max(tally.reach.end, last[-1].end);
    }

    /// Adds a command that has just been enqueued. `not_before` is 0 if the command is not timed.
    void add_enqueued(Ledger& ledger, ledger::Tally& tally, std::uint64_t not_before);
    /// Gives its stamps to a command that `add_enqueued` has added.
    void stamp(Ledger& ledger, ledger::Tally& tally, ledger::Interval interval, std::uint64_t not_before);
    /// Takes the QUEUED stamp of a command, which pairs the clocks even if the command then had to wait.
    void pair_clocks(std::uint64_t not_before, std::uint64_t queued);

private:
    void keep(Ledger& ledger, ledger::Tally& tally, const ledger::Interval* first, const ledger::Interval* last,
              std::uint64_t not_before);
    void keep_step(Ledger& ledger, ledger::Tally& tally, const ledger::Step& step, std::uint64_t position,
                   std::uint64_t time);
    ledger::Excerpt* next_excerpt(Ledger& ledger, std::uint64_t time);

    std::uint64_t count_ = 0;
    std::uint64_t due_ = 0; ///< The next excerpt begins at this time, or with a new tally.
    ledger::Excerpt* open_ = nullptr;
    ledger::Trail* trail_ = nullptr;
    std::uint64_t first_time_ = 0;
    std::uint64_t last_time_ = 0;
};

} // namespace clgauge::detail
