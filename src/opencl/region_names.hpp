// Turns the regions that a thread is in into one interned path.
#pragma once

#include <clgauge/detail/region_link.hpp>

#include <map>
#include <mutex>
#include <set>
#include <string>

namespace clgauge::detail {

struct RegionPath {
    std::string text;
    std::uint16_t id = 0; ///< 0 once they have run out
};

/// Gives the region that the calling thread's commands belong to, or null.
using RegionSource = const RegionLink* (*)();

/// What the preloaded copy of clgauge offers to a copy that the program links. It is exported as `clgauge_outer_v1`.
struct OuterTable {
    void (*use_regions)(RegionSource source);
    void (*region_ended)(const RegionLink* link, std::uint64_t end);
};

inline std::uint64_t frame_of(const RegionLink* link) {
    for (; link != nullptr && link->frame == no_frame; link = link->outer) {
    }
    return link != nullptr ? link->frame : no_frame;
}

inline std::string spelled_out(const RegionLink& link) {
    return (link.outer != nullptr ? spelled_out(*link.outer) + '/' : "").append(link.name, link.size);
}

class RegionNames {
public:
    /// Null unless the program has regions.
    static inline std::atomic<RegionSource> source{nullptr};

    static const RegionLink* innermost() {
        const RegionSource known = source.load(std::memory_order_relaxed);
        return known != nullptr ? known() : nullptr;
    }

    /// Which of a link's `paths` is this copy's.
    static inline std::size_t slot = 0;

    /// It lives for good.
    const RegionPath& path_of(const RegionLink& link) {
        return link.paths[slot] != nullptr ? *link.paths[slot] : *(link.paths[slot] = look_up(link));
    }

    /// Null outside any region.
    const std::string* current() {
        const RegionLink* const link = innermost();
        return link != nullptr ? &path_of(*link).text : nullptr;
    }

    /// The limit on names begins anew, so that a case's keys do not depend on the cases before it.
    void renew_limit();

private:
    /// From a path, by a name, to another. It lives for good.
    struct Step {
        const RegionPath* outer;
        std::string name;
        const RegionPath* path;
    };

    const RegionPath* look_up(const RegionLink& link);
    const Step* intern(const RegionPath* outer, std::string_view name);

    static constexpr unsigned cache_bits = 10;
    std::array<std::atomic<const Step*>, 1U << cache_bits> cache_{};
    std::mutex mutex_;
    std::map<std::string, RegionPath> paths_;
    std::map<std::pair<const RegionPath*, std::string>, Step> steps_;
    std::set<std::string> within_limit_;
};

} // namespace clgauge::detail
