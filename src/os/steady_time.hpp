// Reads the one host clock, which every process on a machine shares.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace clgauge::detail {

using Nanoseconds = std::chrono::nanoseconds;

inline std::uint64_t steady_ns() {
    timespec now; // This is steady_clock's clock, without the call into the C++ library.
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
}

inline std::uint64_t steady_ns_after(Nanoseconds delay) {
    return steady_ns() + static_cast<std::uint64_t>(delay.count());
}

constexpr std::uint64_t never = UINT64_MAX;

} // namespace clgauge::detail
