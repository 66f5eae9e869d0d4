// Spreads OpenCL handles over a small table.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clgauge::detail {

constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

/// Mixes `part` into `hash`. The result depends on the order of the parts.
constexpr std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t part) {
    return (hash ^ part) * golden_ratio;
}

/// Returns an index below 2^Bits. It takes the product's high bits, since a handle's low ones are always zero.
template <unsigned Bits, typename Object>
std::size_t slot_of(Object* handle) {
    return (reinterpret_cast<std::uintptr_t>(handle) * golden_ratio) >> (64 - Bits);
}

} // namespace clgauge::detail
