// Finds transfers that need not happen, and those that cost more than their bytes.
#include "diagnose/advice/rules.hpp"
#include "results/text.hpp"
#include "stats/rank_tests.hpp"

#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

/// Removes as great a share of each stack's transfers as the inspection found.
Waste remove_inspected(Model& model, const ProcessRuns& runs, std::uint64_t TransferTally::*found) {
    Waste waste;
    if (runs.inspected == nullptr) {
        return waste;
    }
    std::map<const TransferTally*, std::uint64_t> owed;
    std::set<std::uint64_t> spared_buffers;
    for (Move& move : model) {
        const Step& step = *move.step;
        if (step.kind == StepKind::release && spared_buffers.erase(step.object) != 0) {
            move.remove();
        }
        if (!step.is_upload() && step.kind != StepKind::read) {
            continue;
        }
        const auto& tallies = runs.inspected->transfers;
        const auto tally = tallies.find({runs.place_of(step).fingerprint, step.bytes});
        if (tally == tallies.end() || tally->second.all == 0) {
            continue;
        }
        std::uint64_t& sum = owed[&tally->second];
        sum += std::min(tally->second.*found, tally->second.all);
        if (sum >= tally->second.all && !move.is_removed) {
            sum -= tally->second.all;
            step.is_upload() ? waste.add(move) : waste.add_site(move);
            move.remove();
            if (step.kind == StepKind::allocate) {
                spared_buffers.insert(step.object);
            }
        }
    }
    return waste;
}

} // namespace

Waste mend_repeated_uploads(Model& model, const ProcessRuns& runs) {
    Waste waste = remove_inspected(model, runs, &TransferTally::held_already);
    waste.message =
        fmt::format("{} ({} on average): the device has had these very bytes already. Send them once and keep "
                    "their buffer, or send them only when they change.",
                    waste.how_often(runs, "upload is needless", "uploads are needless"), waste.size_text());
    return waste;
}

Waste mend_round_trips(Model& model, const ProcessRuns& runs) {
    Waste waste = remove_inspected(model, runs, &TransferTally::in_round_trips);
    waste.message =
        fmt::format("{} ({} on average). Leave the bytes on the device, in the buffer that has them. "
                    "It saves less to keep the read for the host, or to copy them with clEnqueueCopyBuffer.",
                    waste.how_often(runs, "block is read back and sent again unchanged",
                                    "blocks are read back and sent again unchanged"),
                    waste.size_text());
    if (waste.is_in_opencv(runs)) {
        waste.message += " Where one call of OpenCV does both, try other arguments or another function.";
    }
    return waste;
}

Waste mend_small_transfers(Model& model, const ProcessRuns& runs) {
    constexpr std::uint64_t largest_argument = 256;
    Waste waste;
    Move* previous = nullptr; // This is the last command, unless a wait has come since.
    Move* leader = nullptr;   // The small transfers after this one are joined to it.
    for (Move& move : model) {
        const Step& step = *move.step;
        if (!runs.costs || !(move.is_command() || move.is(StepKind::wait))) {
            continue;
        }
        const DeviceCosts& costs = *runs.costs;
        const bool is_small = move.is_transfer() && step.bytes != 0 && costs.is_small(step);
        if (is_small && leader != nullptr && leader->step->kind == step.kind && leader->step->queue == step.queue) {
            waste.add(move);
            drop_short_gap(move, move.call);
            move.call = costs.pageable_time_of(step);
            move.run = move.excess = move.delay = 0;
        } else {
            // A read on its own may be what the host goes on with, but a few bytes for a kernel can be its arguments.
            if (leader != nullptr && leader == previous && leader->is(StepKind::write) &&
                leader->step->bytes <= largest_argument && move.is(StepKind::launch)) {
                waste.add(*leader);
                leader->remove();
            }
            leader = is_small ? &move : nullptr;
        }
        previous = &move;
    }
    waste.count = waste.count.run >= 16 ? waste.count : RunAndLoop{};
    waste.message = fmt::format(
        "{} ({} on average), and each costs more than its bytes do. Join them into one transfer{}.",
        waste.how_often(runs, "small transfer is made", "small transfers are made"), waste.size_text(),
        waste.bytes <= largest_argument * waste.count.run ? ", or pass the values as arguments of the kernel" : "");
    return waste;
}

Waste mend_pageable_transfers(Model& model, const ProcessRuns& runs) {
    constexpr std::size_t least_uses = 5; // Pinning memory costs about as much as a few transfers from it.
    Waste waste;
    if (!runs.costs) {
        return waste;
    }
    const DeviceCosts& costs = *runs.costs;
    const auto pinned_time = [&](const Step& step) {
        return costs.of(step).blocking + static_cast<double>(step.bytes) * 1e9 / costs.of(step).pinned_rate;
    };
    std::map<StackId, std::vector<Move*>> by_stack;
    for (Move& move : model) {
        if (const Step& step = *move.step; move.is_transfer() && step.has(call_mark::is_contiguous) &&
                                           !runs.place_of(step).is_in_opencv && !costs.is_small(step) &&
                                           costs.of(step).pinned_rate > 1.5 * costs.of(step).pageable_rate) {
            by_stack[step.origin.stack].push_back(&move);
        }
    }
    double slow_ns = 0;
    double fast_ns = 0;
    for (const auto& [stack, moves] : by_stack) {
        Reals slowdowns;
        for (const Move* const move : moves) {
            slowdowns.push_back((move->call + move->run) / pinned_time(*move->step));
        }
        if (moves.size() < least_uses || median_of(slowdowns) < 1.75) {
            continue;
        }
        for (Move* const move : moves) {
            const double fast = std::min(pinned_time(*move->step), move->call + move->run);
            waste.add(*move);
            slow_ns += move->weight * (move->call + move->run);
            fast_ns += move->weight * fast;
            (move->run > 0 ? move->run : move->call) = fast;
        }
    }
    waste.message = fmt::format(
        "{} at {} ({} on average), where pinned memory reaches {}. Keep the host's data in a buffer that is made with "
        "CL_MEM_ALLOC_HOST_PTR and mapped once, and transfer from or to that.",
        waste.how_often(runs, "transfer runs", "transfers run"),
        rate_text(waste.bytes * 1e9 / std::max(slow_ns, 1.0), "B"), waste.size_text(),
        rate_text(waste.bytes * 1e9 / std::max(fast_ns, 1.0), "B"));
    return waste;
}

} // namespace clgauge::detail
