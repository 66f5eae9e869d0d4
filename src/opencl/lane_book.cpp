// Writes the times of a queue's finished commands into the ledger.
#include "opencl/lane.hpp"
#include "record/journal.hpp"
#include "record/timeline.hpp"

namespace clgauge::detail {
namespace {

/// Returns the narrowest total that holds the commands of both.
Scope common_scope(const Ledger& ledger, const ledger::Tally& a, const ledger::Tally& b) {
    const auto region_of = [&](const ledger::Tally& tally) {
        return std::string_view{&ledger.at(tally.region.first), tally.region.size};
    };
    if ((a.kind == CommandKind::kernel) != (b.kind == CommandKind::kernel) || a.thread != b.thread) {
        return Scope::device;
    }
    const bool is_alike = a.kind == b.kind && a.kernel.offset == b.kernel.offset && region_of(a) == region_of(b);
    return is_alike ? Scope::variant : Scope::kernels_or_transfers;
}

} // namespace

/// The intervals of these commands are the last `count` of `intervals_`, and all had ended by the steady time `seen`.
void Lane::book(const Pending* first, std::size_t count, std::uint64_t seen) {
    const ledger::Interval* const intervals = intervals_.data() + intervals_.size() - count;
    // Usually `StampRules` would find nothing wrong with routine commands, and this loop shows that cheaply.
    const bool in_order = is_in_order();
    std::uint64_t doubts = finished_.empty() && !rules_.rate.is_wrong() ? 0 : UINT64_MAX;
    std::uint64_t earliest = std::max<std::uint64_t>(in_order ? rules_.last.end : 0, 1);
    std::uint64_t sum = 0;
    // This bounds each duration less 1. It is held against the last command's `not_before`, which is the latest but
    // for the moment by which threads that share the queue can overtake each other.
    std::uint64_t bound = 0;
    for (const ledger::Interval* interval = intervals; interval != intervals + count; ++interval) {
        const std::uint64_t duration = interval->end - interval->start;
        // Each of these wraps around, and so sets the top bit, if it is negative.
        doubts |= interval->start - earliest;
        bound |= duration - 1;
        earliest = in_order ? interval->end : 1;
        sum += duration;
    }
    if ((doubts | bound) >> 63U != 0 || first[count - 1].not_before + bound >= seen ||
        (in_order && first->not_before + sum > seen)) {
        book_each(first, count, seen);
        return;
    }
    const bool is_sampled = trails_enqueues_.load(std::memory_order_relaxed);
    for (std::size_t i = 0; is_sampled && i < count; ++i) {
        add_to_trail(first[i], {intervals[i], 0, {}});
    }
    const bool adds_runs = keeps_trail() && !is_sampled;
    // Durations are counted a run at a time, which costs less than counting each between two calls to the driver.
    for (std::size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && first[to].tally == first[from].tally) {
            ++to;
        }
        ledger_->add_to_histogram(*first[from].tally, intervals + from, intervals + to);
        if (adds_runs) {
            trail_.add(*ledger_, *first[from].tally, intervals + from, intervals + to, first[from].not_before);
        }
    }
    rules_.last = intervals_.back();
}

void Lane::book_each(const Pending* first, std::size_t count, std::uint64_t seen) {
    const std::size_t earlier = intervals_.size() - count;
    finished_.resize(count);
    rules_.in_order = is_in_order();
    rules_.tick = binding_.tick;
    for (std::size_t i = 0; i < count; ++i) {
        FinishedCommand& command = finished_[i];
        command.interval = intervals_[earlier + i];
        command.not_before = first[i].not_before;
        command.fault = command.fault ? command.fault : fault_of(command.interval, *first[i].tally);
        if (first[i].launch && !command.fault) {
            const ledger::Launch& launch = ledger_->at(first[i].launch);
            rules_.rate.observe({launch.host_before, launch.host_after}, command, binding_.tick);
        }
    }
    intervals_.resize(earlier);
    rules_.apply(finished_, seen);
    for (std::size_t i = 0; i < count; ++i) {
        book_one(first[i], finished_[i], seen);
        if (keeps_trail()) {
            add_to_trail(first[i], finished_[i]);
        }
        if (finished_[i].leads_batch) {
            book_batch(first, i);
        }
    }
    finished_.clear();
}

void Lane::book_one(const Pending& pending, const FinishedCommand& command, std::uint64_t seen) {
    const ledger::Interval& interval = command.interval;
    if (pending.entry != nullptr) {
        pending.entry->event.flags |= command.leads_batch ? journal::flag::leads_batch : std::uint8_t{0};
        Journal::finished(pending.entry, command.fault && !command.leads_batch
                                             ? journal::Stamps{}
                                             : journal::Stamps{command.queued, interval.start, interval.end, seen});
    }
    if (command.fault) {
        ++pending.tally->faults[index_of(*command.fault)];
        if (pending.launch) {
            ledger_->at(pending.launch).fault = *command.fault;
        }
        return;
    }
    if (pending.sample) {
        ledger_->at(pending.sample).duration = interval.end - interval.start;
    } else {
        ledger_->add_to_histogram(*pending.tally, &interval, &interval + 1);
    }
    if (pending.launch) {
        ledger::Launch& launch = ledger_->at(pending.launch);
        launch.queued = command.queued;
        launch.start = interval.start;
        launch.end = interval.end;
        launch.measured = true;
    }
    intervals_.push_back(interval);
}

void Lane::add_to_trail(const Pending& pending, const FinishedCommand& command) {
    const ledger::Interval interval = command.fault ? ledger::Interval{} : command.interval;
    std::unique_lock guard{lock_, std::defer_lock};
    if (trails_enqueues_.load(std::memory_order_relaxed)) {
        guard.lock();
        trail_.stamp(*ledger_, *pending.tally, interval, pending.not_before);
    } else {
        trail_.add(*ledger_, *pending.tally, &interval, &interval + 1, pending.not_before);
    }
    if (command.queued != 0 && command.queued <= interval.start) {
        trail_.pair_clocks(pending.not_before, command.queued);
    }
}

void Lane::book_batch(const Pending* first, std::size_t leader) {
    const auto for_each_member = [&](auto visit) {
        for (std::size_t i = leader; i < finished_.size() && (i == leader || !finished_[i].leads_batch); ++i) {
            if (finished_[i].fault == Fault::shared_stamps) {
                visit(*first[i].tally);
            }
        }
    };
    has_batches_ = true;
    ledger::Tally& leading = *first[leader].tally;
    Scope scope = Scope::variant;
    for_each_member(
        [&](const ledger::Tally& tally) { scope = std::max(scope, common_scope(*ledger_, leading, tally)); });
    for_each_member([&](ledger::Tally& tally) { ++tally.shared[index_of(scope)].commands; });
    const ledger::Interval& interval = finished_[leader].interval;
    leading.shared[index_of(scope)].ns += interval.end - interval.start;
    intervals_.push_back(interval);
}

Ledger::SharedTimeline& Lane::timeline() {
    return *(timeline_ = timeline_ != nullptr ? timeline_ : &ledger_->timeline_of(*binding_.device));
}

void Lane::place_intervals(Effort effort) {
    constexpr std::size_t backlog_limit = 4096;
    if (intervals_.empty()) {
        return;
    }
    Ledger::SharedTimeline& shared = timeline();
    std::unique_lock guard{shared.lock, std::try_to_lock};
    if (!guard && effort == Effort::thorough) {
        guard.lock();
    }
    if (guard && shared.timeline != nullptr) {
        shared.first_lane = shared.first_lane == UINT64_MAX ? number_ : shared.first_lane;
        shared.timeline->may_overlap = shared.timeline->may_overlap || shared.first_lane != number_ || !is_in_order();
    }
    // A queue that lags far behind another would merge the same long tail for each small batch.
    const bool is_due = effort == Effort::thorough || intervals_.size() > backlog_limit;
    const std::size_t tail_limit = is_due ? SIZE_MAX : 1024 + 2 * intervals_.size();
    const bool is_placed =
        guard && (shared.timeline == nullptr || place(*shared.timeline, intervals_, scratch_, tail_limit));
    // Rather than make queues take turns, a backlog is dropped. The busy time then says that it is an estimate.
    if (is_placed || is_due) {
        intervals_.clear();
    }
}

/// Launches that sampling passed over ran between timed commands, or after the last one and before the queue was idle.
void Lane::bound_skipped_launches() {
    if (in_flight() != 0 || (ends_with_skipped_ && !is_idle())) {
        return;
    }
    Ledger::SharedTimeline& shared = timeline();
    if (const std::unique_lock guard{shared.lock, std::try_to_lock};
        guard && shared.timeline != nullptr && shared.timeline->skipped != skipped_) {
        shared.timeline->tail = ends_with_skipped_ ? steady_ns() - last_timed_ : 0;
        shared.timeline->skipped = skipped_;
    }
}

} // namespace clgauge::detail
