// Turns the regions that a thread is in into one interned path.
#pragma once

#include <clgauge/region.hpp>

#include <atomic>
#include <mutex>
#include <set>
#include <string>

namespace clgauge::detail {

/// Gives the calling thread's innermost region, or null.
using RegionSource = const RegionLink* (*)();

/// What the preloaded copy of clgauge offers to a copy that the program links. It is exported as `clgauge_outer_v1`.
struct OuterTable {
    void (*use_regions)(RegionSource source);
};

class RegionNames {
public:
    /// Null until the program makes a region.
    static inline std::atomic<RegionSource> source{nullptr};

    /// Null outside any region. The text lives for good.
    const std::string* current() {
        const RegionSource innermost = source.load(std::memory_order_relaxed);
        return innermost != nullptr ? path_of(innermost()) : nullptr;
    }

    /// The limit on names begins anew, so that a case's keys do not depend on the cases before it.
    void renew_limit();

private:
    const std::string* path_of(const RegionLink* innermost);

    std::mutex mutex_;
    std::set<std::string> paths_;
    std::set<std::string> within_limit_;
};

} // namespace clgauge::detail
