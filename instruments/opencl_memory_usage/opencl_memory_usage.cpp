// Reports the OpenCL memory that was allocated, its peak, and what was not freed.
#include "opencl/errors.hpp"
#include "opencl/live.hpp"
#include "record/activity.hpp"

#include <clgauge/instruments/opencl_memory_usage.hpp>

namespace clgauge {

OpenCLMemoryUsage::OpenCLMemoryUsage() : OpenCLMemoryUsage(detail::live_source(detail::wants::memory)) {}

MeasurementsMap OpenCLMemoryUsage::read(const detail::Activity& activity) const {
    const detail::ledger::Memory& memory = activity.memory;
    const std::uint32_t unseen = activity.blind_spots & (detail::ledger::blind_spot::second_library |
                                                         detail::ledger::blind_spot::hooks_bypassed);
    const auto bytes = [&](Number count, Measurement::Kind kind, Subject subject) {
        Measurement measurement{count, "B", kind};
        measurement.details().subject = subject;
        measurement.details().partial = memory.unsized != 0 || unseen != 0;
        return measurement;
    };
    Measurement peak = bytes(memory.peak, Measurement::Kind::level, Subject::peak_memory);
    peak.details().estimated = activity.several_processes; // Their peaks need not have come at once.
    Measurement allocations{memory.allocations, "count"};
    allocations.details().partial = unseen != 0;
    MeasurementsMap map{{"allocations", allocations},
                        {"allocated", bytes(memory.allocated, Measurement::Kind::total, Subject::allocated_memory)},
                        {"peak", peak},
                        {"leaked", bytes(memory.live, Measurement::Kind::total, Subject::other)}};
    for (const std::string& text : detail::describe_blind_spots(unseen)) {
        map.note(text);
    }
    if (activity.shares_process) {
        map.note("memory is that of all threads, also of those that had a Profiler of their own");
    }
    if (memory.unsized != 0) {
        map.unmeasured("allocated", "the driver did not give an image's size", memory.unsized);
    }
    return map;
}

} // namespace clgauge
