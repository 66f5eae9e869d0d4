#include "opencl/memory_tracker.hpp"

namespace clgauge::detail {

void MemoryTracker::switch_to(Ledger* ledger, bool forget) {
    const std::lock_guard guard{mutex_};
    usage_ = ledger != nullptr ? &ledger->header().memory : nullptr;
    if (forget) {
        objects_.clear();
    }
}

void MemoryTracker::allocated(Handle object, std::optional<std::uint64_t> bytes) {
    const std::lock_guard guard{mutex_};
    if (usage_ == nullptr) {
        return;
    }
    objects_[object] = {1, bytes.value_or(0), nullptr};
    ++usage_->allocations;
    usage_->unsized += bytes ? 0U : 1U;
    usage_->allocated += bytes.value_or(0);
    usage_->live += static_cast<std::int64_t>(bytes.value_or(0));
    usage_->peak = std::max(usage_->peak, usage_->live);
}

void MemoryTracker::viewed(Handle view, Handle parent) {
    const std::lock_guard guard{mutex_};
    if (const auto known = objects_.find(parent); known != objects_.end()) {
        ++known->second.references;
        objects_[view] = {1, 0, parent};
    }
}

void MemoryTracker::retained(Handle object) {
    const std::lock_guard guard{mutex_};
    if (const auto known = objects_.find(object); known != objects_.end()) {
        ++known->second.references;
    }
}

void MemoryTracker::releasing(Handle object) {
    const std::lock_guard guard{mutex_};
    for (auto known = objects_.find(object); known != objects_.end() && --known->second.references == 0;) {
        const Object freed = known->second;
        objects_.erase(known);
        if (usage_ != nullptr) {
            usage_->live -= static_cast<std::int64_t>(freed.bytes);
        }
        known = objects_.find(freed.parent);
    }
}

} // namespace clgauge::detail
