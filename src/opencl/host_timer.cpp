// Adds the host's time to the ledger whenever a thread enters or leaves an OpenCL call.
#include "opencl/host_timer.hpp"

namespace clgauge::detail {

/// Adds the time since the last change to the phase that is ending, and works out the next phase.
void HostTimer::advance(std::uint64_t now) {
    if (time_ == nullptr) {
        return;
    }
    now = std::max(clipped(now), time_->since); // Threads read the clock before they take the lock.
    time_->phases[index_of(time_->phase)] += now - time_->since;
    time_->since = now;
    time_->phase = threads_[index_of(Phase::building)] != 0      ? Phase::building
                   : threads_[index_of(Phase::other_calls)] != 0 ? Phase::other_calls
                   : threads_[index_of(Phase::waiting)] != 0     ? Phase::waiting
                   : !mappings_.empty()                          ? Phase::mapped
                                                                 : Phase::rest;
    phase_.store(time_->phase, std::memory_order_relaxed);
}

void HostTimer::switch_to(Ledger* ledger, std::uint64_t now) {
    {
        const std::lock_guard guard{lock_};
        advance(now);
        time_ = ledger != nullptr ? &ledger->header().host : nullptr;
        if ((settings_.wants & wants::calls) == 0) {
            mappings_.clear(); // Their unmapping will not be seen.
        }
    }
    restart(now);
}

void HostTimer::restart(std::uint64_t now) {
    const std::lock_guard guard{lock_};
    if (time_ != nullptr) {
        time_->phases = {};
        time_->since = begun_ = clipped(now);
        advance(now);
    }
}

void HostTimer::enter(Phase phase, std::uint64_t now) {
    const std::lock_guard guard{lock_};
    ++threads_[index_of(phase)];
    advance(now);
}

void HostTimer::leave(Phase phase, std::uint64_t now, std::optional<Function> function, std::uint64_t entered) {
    const std::lock_guard guard{lock_};
    --threads_[index_of(phase)];
    advance(now);
    if (time_ != nullptr && function && now >= begun_ && entered <= settings_.until) {
        ledger::Call& call = time_->calls[index_of(*function)];
        ++call.count;
        call.ns += clipped(now) - std::max(clipped(entered), begun_);
    }
}

void HostTimer::mapped(cl_mem object, const void* pointer) {
    const std::lock_guard guard{lock_};
    mappings_.emplace(object, pointer);
    advance(steady_ns());
}

void HostTimer::unmapped(cl_mem object, const void* pointer) {
    const std::lock_guard guard{lock_};
    if (const auto mapping = mappings_.find({object, pointer}); mapping != mappings_.end()) {
        mappings_.erase(mapping);
        advance(steady_ns());
    }
}

bool HostTimer::is_mapped(cl_mem object) {
    const std::lock_guard guard{lock_};
    const auto mapping = mappings_.lower_bound({object, nullptr});
    return mapping != mappings_.end() && mapping->first == object;
}

void HostTimer::freed(cl_mem object) {
    const std::lock_guard guard{lock_};
    auto mapping = mappings_.lower_bound({object, nullptr});
    while (mapping != mappings_.end() && mapping->first == object) {
        mapping = mappings_.erase(mapping);
    }
    advance(steady_ns());
}

} // namespace clgauge::detail
