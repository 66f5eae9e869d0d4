// Measures how fast a device moves bytes and calculates, on queues of clgauge's own.
#pragma once

#include "record/device_description.hpp"

namespace clgauge::detail {

/// Holds the host's view of transfers in one direction. Rates are in bytes a second, and times in ns.
struct DirectionCosts {
    double pageable_rate = 0;
    double pinned_rate = 0; ///< The host's memory is a mapped buffer with CL_MEM_ALLOC_HOST_PTR.
    double blocking = 0;    ///< A blocking transfer of 4 bytes takes this long.
    double queued = 0;      ///< One of many such transfers in a row, none of which blocks, takes this long.
};

struct TransferCosts {
    DirectionCosts write;
    DirectionCosts read;
    double wait = 0;       ///< A clFinish after each empty launch adds this many ns to it.
    double timed_wait = 0; ///< Timing that launch with an event adds this many more.
};

struct PeakBandwidth {
    double bytes_per_second = 0; ///< It counts what a kernel reads and writes of global memory.
};

struct PeakArithmetic {
    double flops_per_second = 0; ///< It is of floats, and a multiply-add counts as two.
};

// Each raises its work only until a command takes 5 ms, so a slow device gets little. Each throws `Error`.
TransferCosts measure_transfers(const DeviceDescription& device);
PeakBandwidth measure_bandwidth(const DeviceDescription& device);
PeakArithmetic measure_arithmetic(const DeviceDescription& device);

} // namespace clgauge::detail
