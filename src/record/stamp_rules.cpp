// Finds stamps that are impossible, that overlap, or that a batch of commands shares.
#include "record/stamp_rules.hpp"

namespace clgauge::detail {
namespace {

using ledger::Interval;

std::uint64_t length_of(Interval interval) {
    return interval.end - interval.start;
}

bool has_no_work_items(const Shape& shape) {
    const auto sizes = shape.global.begin();
    return shape.dimensions != Shape::merged && std::count(sizes, sizes + shape.dimensions, 0U) != 0;
}

/// Stamps that a driver takes one by one for a whole batch differ a little.
bool are_of_one_batch(Interval earlier, Interval later) {
    const std::uint64_t little = length_of(later) / 20;
    return later.end <= earlier.end || (later.end - earlier.end <= little && later.start <= earlier.start + little);
}

} // namespace

std::optional<Fault> fault_of(Interval interval, const ledger::Tally& tally) {
    if (interval.start == 0 || interval.end == 0) {
        return Fault::zero_stamp;
    }
    if (interval.end != interval.start) {
        return interval.end < interval.start ? std::optional{Fault::backwards} : std::nullopt;
    }
    // Mapping shared memory really takes no time, and so does an empty range, but no kernel runs in none.
    const bool ran = tally.kind == CommandKind::kernel && !has_no_work_items(tally.shape);
    return ran ? std::optional{Fault::zero_length} : std::nullopt;
}

void TimerRate::observe(Interval call, const FinishedCommand& launch, std::uint64_t tick) {
    // No command starts within a few ns of its enqueue, so such a QUEUED stamp only repeats START.
    constexpr std::uint64_t least_delay = 4;
    if (call.start == 0 || launch.queued == 0 || launch.queued + least_delay > launch.interval.start) {
        return;
    }
    if (span_stamp_ != 0) {
        const std::uint64_t slack = 1'000'000 + 2 * tick; // A timer may be coarser than it states.
        if (call.start <= span_call_.end + 3 * slack) {
            return;
        }
        const std::uint64_t least = call.start - span_call_.end;
        const std::uint64_t most = call.end - span_call_.start;
        if (launch.queued > span_stamp_) { // A timer that stood still or was reset shows no rate.
            const std::uint64_t stamped = launch.queued - span_stamp_;
            ++(stamped > 2 * most + slack || stamped < least / 2 - slack ? wrong_spans_ : right_spans_);
        }
    }
    span_call_ = call;
    span_stamp_ = launch.queued;
}

/// A device's timer may be a few percent off the host's, and each stamp a tick off.
std::uint64_t StampRules::longest_between(std::uint64_t from, std::uint64_t to) const {
    const std::uint64_t passed = to - std::min(from, to);
    return passed + passed / 20 + 2 * tick;
}

void StampRules::judge_each(std::vector<FinishedCommand>& commands, std::uint64_t seen) {
    FinishedCommand* leader = nullptr;
    for (FinishedCommand& command : commands) {
        const Interval stamped = command.interval;
        if (command.fault || length_of(stamped) == 0) {
            continue;
        }
        // An in-order queue runs one command at a time, whatever the stamps say. But threads that share it may record
        // their commands in another order than the queue's.
        const bool overlaps = in_order && stamped.start < last.end && stamped.end > last.start;
        const Interval own = overlaps ? Interval{last.end, std::max(last.end, stamped.end)} : stamped;
        if (length_of(own) > longest_between(command.not_before, seen)) {
            command.fault = Fault::too_long;
            continue;
        }
        command.interval = own;
        if (!overlaps || !are_of_one_batch(last, stamped)) {
            leader = &command;
            last = stamped;
            continue;
        }
        leader = leader != nullptr ? leader : &command; // The batch may have begun in an earlier call.
        leader->interval.end = last.end = own.end;
        leader->leads_batch = true;
        leader->fault = command.fault = Fault::shared_stamps;
    }
}

void StampRules::apply(std::vector<FinishedCommand>& commands, std::uint64_t seen) {
    if (rate.is_wrong()) {
        for (FinishedCommand& command : commands) {
            command.fault = command.fault.value_or(Fault::wrong_rate);
        }
        return;
    }
    judge_each(commands, seen);
    std::uint64_t sum = 0;
    std::uint64_t earliest = seen;
    for (const FinishedCommand& command : commands) {
        if (!command.fault || command.leads_batch) {
            sum += length_of(command.interval);
            earliest = std::min(earliest, command.not_before);
        }
    }
    if (!in_order || sum <= longest_between(earliest, seen)) {
        return;
    }
    // Each duration would fit into the host's time, but their sum does not, and nothing tells which are wrong.
    for (FinishedCommand& command : commands) {
        command.fault = command.fault && command.fault != Fault::shared_stamps ? command.fault : Fault::too_long;
        command.leads_batch = false;
    }
}

} // namespace clgauge::detail
