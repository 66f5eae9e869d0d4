#include "opencl/stamp_rules.hpp"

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

/// An in-order queue runs one command at a time, whatever their stamps say.
void part_overlaps(std::vector<FinishedCommand>& commands, Interval& last) {
    FinishedCommand* leader = nullptr;
    for (FinishedCommand& command : commands) {
        const Interval stamped = command.interval;
        if (command.fault || length_of(stamped) == 0) {
            continue;
        }
        // Threads that share a queue may record their commands in another order than the queue's.
        if (stamped.start >= last.end || stamped.end <= last.start) {
            leader = &command;
            last = stamped;
        } else if (!are_of_one_batch(last, stamped)) {
            leader = &command;
            command.interval.start = last.end; // it was handed to the device while the one before still ran
            last = stamped;
        } else {
            const std::uint64_t end = std::max(last.end, stamped.end);
            if (leader == nullptr) { // the batch began in an earlier call
                leader = &command;
                command.interval.start = last.end;
            }
            leader->interval.end = last.end = end;
            leader->leads_batch = true;
            leader->fault = command.fault = Fault::shared_stamps;
        }
    }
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

void StampRules::apply(std::vector<FinishedCommand>& commands, std::uint64_t seen) {
    // A device's timer may be a few percent off the host's, and each stamp a tick off.
    const auto longest_since = [&](std::uint64_t from) {
        const std::uint64_t passed = seen - std::min(seen, from);
        return passed + passed / 20 + 2 * tick;
    };
    for (FinishedCommand& command : commands) {
        if (!command.fault && length_of(command.interval) > longest_since(command.not_before)) {
            command.fault = Fault::too_long;
        }
    }
    if (!in_order) {
        return;
    }
    part_overlaps(commands, last);
    std::uint64_t sum = 0;
    std::uint64_t earliest = seen;
    for (const FinishedCommand& command : commands) {
        if (!command.fault || command.leads_batch) {
            sum += length_of(command.interval);
            earliest = std::min(earliest, command.not_before);
        }
    }
    if (sum <= longest_since(earliest)) {
        return;
    }
    // Each would fit, but not all in a row, and nothing tells which are wrong.
    for (FinishedCommand& command : commands) {
        command.fault = command.fault && command.fault != Fault::shared_stamps ? command.fault : Fault::too_long;
        command.leads_batch = false;
    }
}

} // namespace clgauge::detail
