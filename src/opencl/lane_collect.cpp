// A lane's side that reads the events of finished commands.
#include "opencl/journal.hpp"
#include "opencl/symbol_table.hpp"
#include "opencl/timeline.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

constexpr std::uint64_t longest = std::uint64_t{1} << 52U; // 52 days

bool read_stamp(cl_event event, cl_profiling_info name, cl_ulong& stamp) {
    return real.clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr) == CL_SUCCESS;
}

bool is_plausible(ledger::Interval interval) {
    return interval.start != 0 && interval.start < interval.end && interval.end - interval.start < longest;
}

bool has_no_work_items(const Shape& shape) {
    const auto sizes = shape.global.begin();
    return shape.dimensions != Shape::merged && std::count(sizes, sizes + shape.dimensions, 0U) != 0;
}

std::optional<Fault> fault_of(ledger::Interval interval, const ledger::Tally& tally) {
    if (is_plausible(interval)) {
        return std::nullopt;
    }
    if (interval.start == 0 || interval.end == 0) {
        return Fault::zero_stamp;
    }
    if (interval.end != interval.start) {
        return interval.end < interval.start ? Fault::backwards : Fault::too_long;
    }
    // Mapping shared memory really takes no time, and so does an empty range, but no kernel runs in none.
    const bool ran = tally.kind == CommandKind::kernel && !has_no_work_items(tally.shape);
    return ran ? std::optional{Fault::zero_length} : std::nullopt;
}

std::uint64_t stamp_or_zero(cl_event event, cl_profiling_info name) {
    cl_ulong stamp = 0;
    return read_stamp(event, name, stamp) && stamp != UINT64_MAX ? stamp : 0;
}

void log_stamps(ledger::Launch& launch, cl_event event, ledger::Interval interval) {
    launch.queued = stamp_or_zero(event, CL_PROFILING_COMMAND_QUEUED);
    launch.flushed = stamp_or_zero(event, CL_PROFILING_COMMAND_SUBMIT);
    launch.start = interval.start;
    launch.end = interval.end;
    launch.measured = true;
}

} // namespace

// Durations are counted a run at a time, which costs less than counting each between two calls to the driver.
[[gnu::noinline]] void Lane::start_run(ledger::Tally* tally) {
    if (run_tally_ != nullptr) {
        ledger_->add_to_histogram(*run_tally_, intervals_.data() + run_start_, intervals_.data() + intervals_.size());
    }
    run_tally_ = tally;
    run_start_ = intervals_.size();
}

[[gnu::noinline]] void Lane::read_unusual_event(const Pending& pending, std::optional<Fault> fault,
                                                ledger::Interval interval) {
    start_run(nullptr);
    ledger::Tally& tally = *pending.tally;
    fault = fault ? fault : fault_of(interval, tally);
    if (pending.entry != nullptr) {
        Journal::finished(pending.entry,
                          fault ? journal::Stamps{}
                                : journal::Stamps{stamp_or_zero(pending.event, CL_PROFILING_COMMAND_QUEUED),
                                                  interval.start, interval.end, steady_ns()});
    }
    if (fault) {
        ++tally.faults[index_of(*fault)];
        if (pending.launch) {
            ledger_->at(pending.launch).fault = *fault;
        }
        return;
    }
    if (pending.sample) {
        ledger_->at(pending.sample).duration = interval.end - interval.start;
    } else {
        ledger_->add_to_histogram(tally, &interval, &interval + 1);
    }
    if (pending.launch) {
        log_stamps(ledger_->at(pending.launch), pending.event, interval);
    }
    intervals_.push_back(interval);
}

[[gnu::always_inline]] inline void Lane::read_event(const Pending& pending, cl_int status) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (status < 0) {
        read_unusual_event(pending, Fault::aborted, {});
    } else if (!read_stamp(pending.event, CL_PROFILING_COMMAND_START, start) ||
               !read_stamp(pending.event, CL_PROFILING_COMMAND_END, end)) {
        read_unusual_event(pending, Fault::unavailable, {});
    } else if (pending.sample || pending.launch || pending.entry != nullptr || !is_plausible({start, end})) {
        read_unusual_event(pending, std::nullopt, {start, end});
    } else {
        if (pending.tally != run_tally_) {
            start_run(pending.tally);
        }
        ledger::Interval& interval = intervals_.emplace_back();
        interval.start = start;
        interval.end = end;
    }
}

void Lane::read_finished(Effort effort) {
    lock_.lock();
    const std::size_t arrived = incoming_.size();
    held_count_ += arrived;
    collected_since_tick_ = true;
    if (held_.empty()) {
        held_.swap(incoming_);
    } else {
        held_.insert(held_.end(), incoming_.begin(), incoming_.end());
        incoming_.clear();
    }
    lock_.unlock();

    // A quick look passes over a bounded number of running commands, so a long backlog never makes it quadratic.
    std::size_t passes = effort == Effort::thorough ? held_.size() : binding_.in_order ? 0 : 64 + 2 * arrived;
    std::size_t position = first_held_;
    for (const std::size_t end = held_.size(); position < end; ++position) {
        const Pending& pending = held_[position];
        cl_int status = CL_COMPLETE; // a driver that will not say is judged by its stamps
        real.clGetEventInfo(pending.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        if (status <= CL_COMPLETE) {
            read_event(pending, status);
            real.clReleaseEvent(pending.event);
        } else if (passes-- > 0) {
            held_.push_back(pending);
        } else {
            break;
        }
    }
    start_run(nullptr);
    first_held_ = position;
    if (first_held_ >= held_.size() / 2) {
        held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_held_, 0)));
    }
    place_intervals(effort);

    const std::lock_guard guard{lock_};
    held_count_ = held_.size() - first_held_;
}

void Lane::place_intervals(Effort effort) {
    constexpr std::size_t backlog_limit = 4096;
    if (intervals_.empty()) {
        return;
    }
    timeline_ = timeline_ != nullptr ? timeline_ : &ledger_->timeline_of(*binding_.device);
    Ledger::SharedTimeline& shared = *timeline_;
    std::unique_lock guard{shared.lock, std::try_to_lock};
    if (!guard && effort == Effort::thorough) {
        guard.lock();
    }
    if (guard && shared.timeline != nullptr) {
        shared.first_lane = shared.first_lane == UINT64_MAX ? number_ : shared.first_lane;
        shared.timeline->may_overlap =
            shared.timeline->may_overlap || shared.first_lane != number_ || !binding_.in_order;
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

void Lane::collect(Effort effort) {
    if (const Turn turn{collector_, effort == Effort::quick ? Turn::IfTaken::give_up : Turn::IfTaken::wait}) {
        read_finished(effort);
    }
}

void Lane::switch_to(Ledger* ledger) {
    const Turn turn{collector_, Turn::IfTaken::wait};
    read_finished(Effort::thorough);
    {
        const std::lock_guard guard{lock_};
        held_.insert(held_.end(), incoming_.begin(), incoming_.end());
        incoming_.clear();
        held_count_ = 0;
        ledger_ = ledger;
        timeline_ = nullptr;
        tallies_.clear();
        for (Recent& recent : recent_) {
            recent.tally = nullptr;
        }
        logging_ = true;
        routine_launches_ = 0;
        untimed_launches_ = 0;
        quick_launches_ = 0;
    }
    for (; first_held_ < held_.size(); ++first_held_) {
        real.clReleaseEvent(held_[first_held_].event);
        if (held_[first_held_].entry != nullptr) {
            Journal::finished(held_[first_held_].entry, {});
        }
    }
    held_.clear();
    first_held_ = 0;
}

bool Lane::holds(cl_event event) {
    const Turn turn{collector_, Turn::IfTaken::wait};
    const auto is_it = [&](const Pending& pending) { return pending.event == event; };
    const std::lock_guard guard{lock_};
    return std::any_of(incoming_.begin(), incoming_.end(), is_it) ||
           std::any_of(held_.begin() + static_cast<std::ptrdiff_t>(first_held_), held_.end(), is_it);
}

} // namespace clgauge::detail
