// Reports the OpenCL memory that was allocated, its peak, and what was not freed.
#include "opencl/live.hpp"
#include "record/activity.hpp"

#include <clgauge/instruments/opencl_memory_usage.hpp>

namespace clgauge {

OpenCLMemoryUsage::OpenCLMemoryUsage() : OpenCLMemoryUsage(detail::live_source(detail::wants::memory)) {}

MeasurementsMap OpenCLMemoryUsage::read(const detail::Activity& activity) const {
    const detail::ledger::Memory& memory = activity.memory;
    const auto bytes = [&](Number count, Measurement::Kind kind, Subject subject) {
        Measurement measurement{count, "B", kind};
        measurement.details().subject = subject;
        measurement.details().partial = memory.unsized != 0;
        return measurement;
    };
    Measurement peak = bytes(memory.peak, Measurement::Kind::level, Subject::peak_memory);
    peak.details().estimated = activity.several_processes; // Their peaks need not have come at once.
    MeasurementsMap map{{"allocations", {memory.allocations, "count"}},
                        {"allocated", bytes(memory.allocated, Measurement::Kind::total, Subject::allocated_memory)},
                        {"peak", peak},
                        {"leaked", bytes(memory.live, Measurement::Kind::total, Subject::other)}};
    if (activity.shares_process) {
        map.note("memory is that of all threads, also of those that had a Profiler of their own");
    }
    if (memory.unsized != 0) {
        map.unmeasured("allocated", "the driver did not give an image's size", memory.unsized);
    }
    return map;
}

} // namespace clgauge
