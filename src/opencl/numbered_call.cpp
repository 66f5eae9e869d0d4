#include "opencl/numbered_call.hpp"

#include "opencl/stacks.hpp"

namespace clgauge::detail {

void NumberedCall::begin(ledger::Progress& progress, std::uint32_t wanted, Role role) {
    const std::uint64_t earlier = progress.calls.fetch_add(1, std::memory_order_relaxed);
    origin_.number = static_cast<std::uint32_t>(earlier + 1);
    timed_ = role != Role::chore ? &progress : nullptr;
    if (role == Role::command) {
        progress.commands.fetch_add(1, std::memory_order_relaxed);
    }
    if (earlier % progress.stride == 0 && earlier / progress.stride < progress.times.size()) {
        progress.times[earlier / progress.stride] = steady_ns();
    }
    if ((wanted & wants::origins) != 0) {
        const std::uint64_t start = steady_ns();
        origin_.stack = call_notes.stack = intern_current_stack();
        const std::uint64_t took = steady_ns() - start;
        progress.stack_ns.fetch_add(took, std::memory_order_relaxed);
        const std::uint64_t units = (std::exchange(call_notes.own_ns, 0) + took) / CallOrigin::own_time_unit;
        origin_.own_time = static_cast<std::uint16_t>(std::min<std::uint64_t>(units + 1, UINT16_MAX));
    }
}

CallOrigin NumberedCall::with_notes(std::uint8_t marks) const {
    CallOrigin origin = origin_;
    origin.marks = marks | std::exchange(call_notes.marks, 0);
    return origin;
}

} // namespace clgauge::detail
