// The words that JSON has for enumerators.
#pragma once

#include <array>

namespace clgauge::detail {

inline constexpr std::array kind_names{"total", "per_launch", "level", "stamp"};
// clang-format off
inline constexpr std::array subject_names{
    "other", "wall_time", "all_kernels", "all_transfers", "device_busy", "kernel", "transfer", "shape", "launch",
    "call", "phase", "region", "region_device", "frame_latency", "stage_host", "stage_device", "stage_waiting",
    "frame_rate", "frames_lost", "frames_missed", "frame_energy", "overhead", "energy", "power", "idle_power",
    "energy_above_idle", "work_per_energy", "cpu_time", "allocated_memory", "peak_memory", "device_idle", "build"};
// clang-format on

} // namespace clgauge::detail
