// The one host clock, which every process on a machine shares.
#pragma once

#include <chrono>
#include <cstdint>

namespace clgauge::detail {

using Nanoseconds = std::chrono::nanoseconds;

inline std::uint64_t steady_ns() {
    return static_cast<std::uint64_t>(Nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count());
}

inline std::uint64_t steady_ns_after(Nanoseconds delay) {
    return steady_ns() + static_cast<std::uint64_t>(delay.count());
}

constexpr std::uint64_t never = UINT64_MAX;

} // namespace clgauge::detail
