// Mirrors the driver's reference counts, and adds each allocation to all the usages that are open.
#include "record/memory_tracker.hpp"

namespace clgauge::detail {

void MemoryTracker::open(ledger::Memory& usage) {
    const std::lock_guard guard{mutex_};
    first_serials_[&usage] = next_serial_;
}

void MemoryTracker::close(ledger::Memory& usage) {
    const std::lock_guard guard{mutex_};
    first_serials_.erase(&usage);
    if (first_serials_.empty()) {
        objects_.clear();
    }
}

void MemoryTracker::allocated(Handle object, std::optional<std::uint64_t> bytes) {
    const std::lock_guard guard{mutex_};
    for (const auto& [usage, first_serial] : first_serials_) {
        ++usage->allocations;
        usage->unsized += bytes ? 0U : 1U;
        usage->allocated += bytes.value_or(0);
        usage->live += static_cast<std::int64_t>(bytes.value_or(0));
        usage->peak = std::max(usage->peak, usage->live);
        objects_[object] = {1, bytes.value_or(0), nullptr, next_serial_};
    }
    ++next_serial_;
}

void MemoryTracker::viewed(Handle view, Handle parent) {
    const std::lock_guard guard{mutex_};
    if (const auto known = objects_.find(parent); known != objects_.end()) {
        ++known->second.references;
        objects_[view] = {1, 0, parent};
    }
}

bool MemoryTracker::holds(Handle object) {
    const std::lock_guard guard{mutex_};
    return objects_.count(object) != 0;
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
        for (const auto& [usage, first_serial] : first_serials_) {
            usage->live -= freed.serial >= first_serial ? static_cast<std::int64_t>(freed.bytes) : 0;
        }
        known = objects_.find(freed.parent);
    }
}

} // namespace clgauge::detail
