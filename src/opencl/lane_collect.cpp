// Reads the events of a queue's finished commands.
#include "opencl/lane.hpp"
#include "opencl/numbered_call.hpp"
#include "opencl/symbol_table.hpp"
#include "record/journal.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

bool read_stamp(cl_event event, cl_profiling_info name, cl_ulong& stamp) {
    return real_cl.clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr) == CL_SUCCESS;
}

std::uint64_t stamp_or_zero(cl_event event, cl_profiling_info name) {
    cl_ulong stamp = 0;
    return read_stamp(event, name, stamp) && stamp != UINT64_MAX ? stamp : 0;
}

cl_int status_of(cl_event event) {
    cl_int status = CL_COMPLETE; // If the query fails, the command is judged by its stamps.
    real_cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status;
}

} // namespace

/// Reads the oldest events for as long as they are routine and have finished, and returns how many those were.
std::size_t Lane::read_routine_events() {
    const Pending* const first = held_.data() + first_held_;
    const Pending* const last = held_.data() + held_.size();
    const Pending* pending = first;
    const cl_profiling_info end_name = end_stamp.load(std::memory_order_relaxed);
    for (bool goes_on = true; goes_on && pending != last;) {
        std::array<ledger::Interval, 256> read; // A fixed array spares the loop a check for room.
        auto* interval = read.data();
        for (const Pending* const end = std::min(last, pending + read.size()); pending != end; ++pending, ++interval) {
            cl_event event = pending->event;
            *interval = {}; // A driver may report success and write nothing.
            if (!pending->is_routine() || status_of(event) != CL_COMPLETE ||
                !read_stamp(event, CL_PROFILING_COMMAND_START, interval->start) ||
                !read_stamp(event, end_name, interval->end)) {
                goes_on = false;
                break;
            }
            real_cl.clReleaseEvent(event);
        }
        intervals_.insert(intervals_.end(), read.data(), interval);
    }
    return static_cast<std::size_t>(pending - first);
}

/// Reads the stamps that are needed, and releases the event. `place` counts the events read before it in this pass.
void Lane::read_event(const Pending& pending, cl_int status, std::size_t place) {
    finished_.resize(place + 1);
    FinishedCommand& command = finished_.back();
    ledger::Interval& interval = intervals_.emplace_back();
    const bool is_opened = pending.opening != nullptr;
    if (status < 0) {
        command.fault = Fault::aborted;
    } else if (!read_stamp(is_opened ? pending.opening : pending.event,
                           is_opened ? CL_PROFILING_COMMAND_END : CL_PROFILING_COMMAND_START, interval.start) ||
               !read_stamp(pending.event, end_stamp, interval.end)) {
        command.fault = Fault::unavailable;
    } else if (pending.launch || pending.entry != nullptr) {
        cl_event first = is_opened ? pending.opening : pending.event;
        command.queued = stamp_or_zero(first, CL_PROFILING_COMMAND_QUEUED);
        if (pending.launch) {
            ledger_->at(pending.launch).flushed = stamp_or_zero(first, CL_PROFILING_COMMAND_SUBMIT);
        }
    }
    if (is_opened) {
        real_cl.clReleaseEvent(pending.opening);
    }
    real_cl.clReleaseEvent(pending.event);
}

/// The query must neither block the program nor flush its queue. `place` counts from the oldest event that is held.
bool Lane::may_ask_status(const Pending& pending, std::size_t place, Effort effort) const {
    if (retired_ + place < awaited_.load(std::memory_order_relaxed)) {
        return true;
    }
    if (quirks().polling == Polling::end_stamp) {
        cl_ulong end = 0;
        return read_stamp(pending.event, CL_PROFILING_COMMAND_END, end);
    }
    // A program may wait in ways that we do not see. Its commands' times are then worth the risk of a short block.
    return effort == Effort::thorough || held_.size() - first_held_ > place + limits::in_flight / 2;
}

void Lane::take_incoming() {
    const std::lock_guard guard{lock_};
    held_count_ += incoming_.size();
    collected_since_tick_ = true;
    if (held_.empty()) {
        held_.swap(incoming_);
    } else {
        held_.insert(held_.end(), incoming_.begin(), incoming_.end());
        incoming_.clear();
    }
}

void Lane::mark_finished(std::uint64_t held) {
    advance(State::finishing, State::idle);
    awaited_.store(held, std::memory_order_relaxed);
    const std::lock_guard guard{lock_};
    if (held > retired_) {
        drained_ = held;
        drained_at_ = steady_ns();
    }
    routine_launches_.store(0, std::memory_order_relaxed); // This makes the next launch read the clock.
}

/// Returns a steady time by which the oldest `count` commands had ended, which may be long before they are read.
std::uint64_t Lane::seen_ended(std::size_t count) {
    const std::uint64_t now = read_clock();
    const std::lock_guard guard{lock_};
    return is_in_order() && retired_ + count <= drained_ ? drained_at_ : now;
}

void Lane::read_finished(Effort effort) {
    const std::size_t held_before = held_.size();
    take_incoming();
    const bool in_order = is_in_order();
    const bool asks_freely = quirks().polling == Polling::status;
    // A quick pass skips a bounded number of running commands, so that a long backlog never makes it quadratic.
    std::size_t passes = effort == Effort::thorough && (asks_freely || !in_order) ? held_.size()
                         : in_order                                               ? 0
                                    : 64 + 2 * (held_.size() - held_before);
    std::size_t count = asks_freely ? read_routine_events() : 0; // Finished events are moved to the front.
    std::size_t position = first_held_ + count;
    for (const std::size_t end = held_.size(); position < end; ++position) {
        const Pending& pending = held_[position];
        const bool may_ask = asks_freely || may_ask_status(pending, position - first_held_, effort);
        const cl_int status = may_ask ? status_of(pending.event) : CL_RUNNING;
        if (status > CL_COMPLETE) {
            if (passes-- == 0) {
                break;
            }
            held_.push_back(pending);
            continue;
        }
        read_event(pending, status, count);
        held_[first_held_ + count++] = pending;
    }
    if (count != 0) {
        book(&held_[first_held_], count, seen_ended(count));
    }
    first_held_ = position;
    if (first_held_ >= held_.size() / 2) {
        held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_held_, 0)));
    }
    place_intervals(effort);

    const std::lock_guard guard{lock_};
    held_count_ = held_.size() - first_held_;
    retired_ += count;
    if (skipped_ != 0) {
        bound_skipped_launches();
    }
}

void Lane::collect(Effort effort) {
    if (const Turn turn{collector_, effort == Effort::quick ? Turn::IfTaken::give_up : Turn::IfTaken::wait}) {
        const bool counts_own_time = (wanted_seen_.load(std::memory_order_relaxed) & wants::origins) != 0;
        const std::uint64_t start = counts_own_time ? steady_ns() : 0;
        read_finished(effort);
        call_notes.own_ns += counts_own_time ? steady_ns() - start : 0;
    }
}

/// Counts a running command in the new ledger instead of the old one.
void Lane::carry_over(Pending& pending, Ledger& old_ledger, const TallyKey& key) {
    ledger::Tally* const tally = tally_of(key);
    if (tally == nullptr) {
        return;
    }
    ++pending.tally->carried;
    Pending& carried = incoming_.emplace_back(pending);
    pending.event = nullptr;
    carried.tally = tally;
    const std::uint64_t index = tally->calls++;
    carried.sample = index < ledger::Tally::kept ? keep_sample(*tally, index) : ledger::Ref<ledger::Sample>{};
    if (pending.launch) {
        ledger::Launch& logged = old_ledger.at(pending.launch);
        logged.tally = {};
        Enqueued call;
        call.event = carried.event;
        call.host_before = logged.host_before;
        call.host_after = logged.host_after;
        carried.launch = log_launch(*tally, call);
    }
}

void Lane::switch_to(Ledger* ledger, const ThreadTags& continuing) {
    const Turn turn{collector_, Turn::IfTaken::wait};
    read_finished(Effort::thorough);
    {
        const std::lock_guard guard{lock_};
        held_.insert(held_.end(), incoming_.begin(), incoming_.end());
        incoming_.clear();
        std::unordered_map<const ledger::Tally*, TallyKey> carried_keys;
        for (const auto& [key, tally] : tallies_) {
            if (first_held_ < held_.size() && continuing.has(key.thread)) {
                carried_keys.emplace(tally, key);
            }
        }
        Ledger* const old_ledger = std::exchange(ledger_, ledger);
        timeline_ = nullptr;
        trail_ = {};
        trails_enqueues_ = false;
        tallies_.clear();
        for (CachedTally& recent : recent_) {
            recent.tally = nullptr;
        }
        logging_ = true;
        routine_launches_ = 0;
        untimed_launches_ = 0;
        quick_launches_ = 0;
        skipped_ = 0;
        for (std::size_t i = first_held_; i < held_.size(); ++i) {
            if (const auto key = carried_keys.find(held_[i].tally); key != carried_keys.end()) {
                carry_over(held_[i], *old_ledger, key->second);
            }
        }
        retired_ += held_.size() - first_held_ - incoming_.size();
        held_count_ = 0;
    }
    for (; first_held_ < held_.size(); ++first_held_) {
        if (const Pending& dropped = held_[first_held_]; dropped.event != nullptr) {
            real_cl.clReleaseEvent(dropped.event);
            if (dropped.opening != nullptr) {
                real_cl.clReleaseEvent(dropped.opening);
            }
            if (dropped.entry != nullptr) {
                Journal::finished(dropped.entry, {});
            }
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

void Lane::mark_awaited(cl_event event) {
    if (quirks().polling == Polling::status || !is_in_order()) {
        return;
    }
    if (const Turn turn{collector_, Turn::IfTaken::give_up}) {
        take_incoming();
        const auto oldest = held_.begin() + static_cast<std::ptrdiff_t>(first_held_);
        const auto found = std::find_if(oldest, held_.end(), [&](const Pending& each) { return each.event == event; });
        if (found != held_.end()) {
            awaited_ = std::max(awaited_.load(), retired_ + static_cast<std::uint64_t>(found - oldest) + 1);
        }
    }
}

} // namespace clgauge::detail
