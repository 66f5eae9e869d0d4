// Decides which stamps of a queue's finished commands can be true. It calls no driver and reads no clock.
#pragma once

#include "record/ledger_layout.hpp"

#include <optional>

namespace clgauge::detail {

struct FinishedCommand {
    ledger::Interval interval{};
    std::uint64_t not_before = 0; ///< This steady time was read before the command was enqueued.
    std::optional<Fault> fault;
    std::uint64_t queued = 0; ///< The QUEUED stamp is read only if the journal wants it.
    bool leads_batch = false; ///< It is the first of commands that share their stamps, and `interval` spans them all.
};

/// Returns the fault that a command's stamps show by themselves, if any.
std::optional<Fault> fault_of(ledger::Interval interval, const ledger::Tally& tally);

/// Compares a device's timer with the host's clock, over the spans between launches.
class TimerRate {
public:
    /// The launch's QUEUED stamp was taken during its enqueue `call`.
    void observe(ledger::Interval call, const FinishedCommand& launch, std::uint64_t tick);
    /// One span proves nothing, since a clock may be set, and a machine may sleep.
    bool is_wrong() const { return wrong_spans_ > 1 && wrong_spans_ > right_spans_; }

private:
    ledger::Interval span_call_{}; ///< The current span began with this call and this stamp.
    std::uint64_t span_stamp_ = 0;
    std::uint64_t right_spans_ = 0;
    std::uint64_t wrong_spans_ = 0;
};

class StampRules {
public:
    bool in_order = true;
    std::uint64_t tick = 0;  ///< This is the resolution that the device states for its timer.
    ledger::Interval last{}; ///< These are the stamps of the previous command.
    TimerRate rate{};

    /// `commands` are in the order of enqueuing, and had all ended by the steady time `seen`.
    void apply(std::vector<FinishedCommand>& commands, std::uint64_t seen);

private:
    std::uint64_t longest_between(std::uint64_t from, std::uint64_t to) const;
    void judge_each(std::vector<FinishedCommand>& commands, std::uint64_t seen);
};

} // namespace clgauge::detail
