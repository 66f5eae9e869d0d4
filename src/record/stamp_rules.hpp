// Decides which stamps of a queue's finished commands can be true. It calls no driver and reads no clock.
#pragma once

#include "record/ledger_layout.hpp"

#include <optional>

namespace clgauge::detail {

struct FinishedCommand {
    ledger::Interval interval{};
    std::uint64_t not_before = 0; ///< a steady time before it was enqueued
    std::optional<Fault> fault;
    std::uint64_t queued = 0; ///< its QUEUED stamp, if the journal wants that
    bool leads_batch = false; ///< with `Fault::shared_stamps`: it is the first, and `interval` is that of them all
};

/// Returns what is wrong with the stamps in themselves.
std::optional<Fault> fault_of(ledger::Interval interval, const ledger::Tally& tally);

class StampRules {
public:
    bool in_order = true;
    std::uint64_t tick = 0;  ///< the timer's stated resolution
    ledger::Interval last{}; ///< the stamps of the command before

    /// `commands` are in the order of enqueuing, and had all ended by the steady time `seen`.
    void apply(std::vector<FinishedCommand>& commands, std::uint64_t seen);

private:
    std::uint64_t longest_between(std::uint64_t from, std::uint64_t to) const;
    void judge_each(std::vector<FinishedCommand>& commands, std::uint64_t seen);
};

} // namespace clgauge::detail
