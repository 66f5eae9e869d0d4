// The chain of a thread's regions.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace clgauge::detail {

struct RegionPath;

constexpr std::uint64_t no_frame = UINT64_MAX;

namespace region_flag {
constexpr std::uint32_t own_listener = 1;
constexpr std::uint32_t outer_listener = 2; ///< `clgauge run`
constexpr std::uint32_t lttng_listener = 4;
constexpr std::uint32_t names_listener = 64;    ///< wants them for the names of kernels, but not their times
constexpr std::uint32_t dormant_listener = 128; ///< a session that a forked child resumes when it begins to work
constexpr std::uint32_t owns_name = 8;
constexpr std::uint32_t holds_open_region = 16;
constexpr std::uint32_t ends_anywhere = 32;
} // namespace region_flag

/// `clgauge run` reads this from another build of clgauge: a change needs a new version of `clgauge_outer_v1`.
struct RegionLink {
    const char* name;
    std::uint32_t size;
    mutable std::uint32_t flags;
    const RegionLink* outer;
    std::uint64_t frame;
    mutable std::array<const RegionPath*, 2> paths; ///< as the program's copy of clgauge and the outer one know it
    std::uint64_t begin;                            ///< steady ns; set only if it is timed
};

[[gnu::visibility("default")]] extern std::atomic<std::uint32_t> region_listeners;

/// The caller has set the link's flags.
void begin_region(RegionLink& link, const char* name, std::size_t size, std::uint64_t frame) noexcept;
void end_region(RegionLink& link) noexcept;

} // namespace clgauge::detail
