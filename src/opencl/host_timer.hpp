// Times OpenCL calls on the host, and splits the wall time by what the threads are doing.
#pragma once

#include "opencl/api.hpp"
#include "record/ledger.hpp"

#include <algorithm>
#include <optional>

namespace clgauge::detail {

class HostTimer {
public:
    explicit HostTimer(const ledger::RecordingSettings& settings) : settings_(settings) {}

    void switch_to(Ledger* ledger, std::uint64_t now);
    /// Resets the ledger's phases, so that the time which clgauge has spent since the switch is left out.
    void restart(std::uint64_t now);

    void enter(Phase phase, std::uint64_t now);
    void leave(Phase phase, std::uint64_t now, std::optional<Function> function, std::uint64_t entered);
    Phase phase() const { return phase_.load(std::memory_order_relaxed); }

    /// `object` is null for SVM.
    void mapped(cl_mem object, const void* pointer);
    void unmapped(cl_mem object, const void* pointer);
    bool is_mapped(cl_mem object);
    void freed(cl_mem object);

private:
    std::uint64_t clipped(std::uint64_t time) const { return std::clamp(time, settings_.from, settings_.until); }
    void advance(std::uint64_t now);

    const ledger::RecordingSettings& settings_;
    alignas(64) std::atomic<Phase> phase_{Phase::rest};
    alignas(64) SpinLock lock_;
    ledger::HostTime* time_ = nullptr;
    std::uint64_t begun_ = 0;
    std::array<std::uint32_t, phase_count> threads_{};
    std::multiset<std::pair<cl_mem, const void*>> mappings_;
};

} // namespace clgauge::detail
