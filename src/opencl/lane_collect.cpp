// A lane's side that reads the events of finished commands.
#include "opencl/lane.hpp"
#include "opencl/symbol_table.hpp"
#include "opencl/timeline.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

bool read_stamp(cl_event event, cl_profiling_info name, cl_ulong& stamp) {
    return real.clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr) == CL_SUCCESS;
}

std::optional<Fault> read_interval(cl_event event, CommandKind kind, cl_ulong& start, cl_ulong& end) {
    if (!read_stamp(event, CL_PROFILING_COMMAND_START, start) || !read_stamp(event, CL_PROFILING_COMMAND_END, end)) {
        return Fault::unavailable;
    }
    if (start != 0 && start < end && end != UINT64_MAX) {
        return std::nullopt;
    }
    if (start == 0 || end == 0) {
        return Fault::zero_stamp;
    }
    if (start == UINT64_MAX || end == UINT64_MAX) {
        return Fault::unavailable;
    }
    if (end < start) {
        return Fault::backwards;
    }
    // Mapping shared memory really takes no time, but no kernel runs in none.
    return kind == CommandKind::kernel ? std::optional{Fault::zero_length} : std::nullopt;
}

[[gnu::noinline]] void log_stamps(ledger::Launch& launch, cl_event event, ledger::Interval interval) {
    const auto stamp_or_zero = [&](cl_profiling_info name) {
        cl_ulong stamp = 0;
        return read_stamp(event, name, stamp) && stamp != UINT64_MAX ? stamp : 0;
    };
    launch.queued = stamp_or_zero(CL_PROFILING_COMMAND_QUEUED);
    launch.flushed = stamp_or_zero(CL_PROFILING_COMMAND_SUBMIT);
    launch.start = interval.start;
    launch.end = interval.end;
    launch.measured = true;
}

} // namespace

inline void Lane::read_event(const Pending& pending, cl_int status) {
    ledger::Tally& tally = *pending.tally;
    cl_ulong start = 0;
    cl_ulong end = 0;
    const std::optional<Fault> fault =
        status < 0 ? Fault::aborted : read_interval(pending.event, tally.kind, start, end);
    if (fault) {
        ++tally.faults[index_of(*fault)];
        if (pending.launch) {
            ledger_->at(pending.launch).fault = *fault;
        }
        return;
    }
    if (pending.sample) {
        ledger_->at(pending.sample).duration = end - start;
    } else {
        add_to_histogram(*ledger_, tally, end - start);
    }
    if (pending.launch) {
        log_stamps(ledger_->at(pending.launch), pending.event, {start, end});
    }
    ledger::Interval& interval = intervals_.emplace_back();
    interval.start = start;
    interval.end = end;
}

void Lane::read_finished(Effort effort) {
    lock_.lock();
    const std::size_t arrived = incoming_.size();
    if (held_.empty()) {
        held_.swap(incoming_);
    } else {
        held_.insert(held_.end(), incoming_.begin(), incoming_.end());
        incoming_.clear();
    }
    lock_.unlock();

    // A quick look passes over a bounded number of running commands, so a long backlog never makes it quadratic.
    std::size_t passes = effort == Effort::thorough ? held_.size() : binding_.in_order ? 0 : 64 + 2 * arrived;
    std::uint32_t released = 0;
    std::size_t position = first_held_;
    for (const std::size_t end = held_.size(); position < end; ++position) {
        const Pending pending = held_[position];
        cl_int status = CL_COMPLETE; // a driver that will not say is judged by its stamps
        real.clGetEventInfo(pending.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        if (status <= CL_COMPLETE) {
            read_event(pending, status);
            real.clReleaseEvent(pending.event);
            ++released;
        } else if (passes-- > 0) {
            held_.push_back(pending);
        } else {
            break;
        }
    }
    first_held_ = position;
    if (first_held_ >= held_.size() / 2) {
        held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_held_, 0)));
    }
    place_intervals(effort);

    const std::lock_guard guard{lock_};
    in_flight_.store(in_flight_.load(std::memory_order_relaxed) - released, std::memory_order_relaxed);
}

void Lane::place_intervals(Effort effort) {
    constexpr std::size_t backlog_limit = 4096;
    if (intervals_.empty()) {
        return;
    }
    Ledger::SharedTimeline& shared = ledger_->timeline_of(*binding_.device);
    std::unique_lock guard{shared.lock, std::try_to_lock};
    if (!guard && effort == Effort::thorough) {
        guard.lock();
    }
    if (guard && shared.timeline != nullptr) {
        place(*shared.timeline, intervals_, scratch_);
    }
    // Rather than make queues take turns, a backlog is dropped. The busy time then says that it is an estimate.
    if (guard || intervals_.size() > backlog_limit) {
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
        in_flight_ = 0;
        ledger_ = ledger;
        until_collect_ = batch_size;
        tallies_.clear();
        for (Recent& recent : recent_) {
            recent.tally = nullptr;
        }
        logging_ = true;
        untimed_launches_ = 0;
        quick_launches_ = 0;
    }
    for (; first_held_ < held_.size(); ++first_held_) {
        real.clReleaseEvent(held_[first_held_].event);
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
