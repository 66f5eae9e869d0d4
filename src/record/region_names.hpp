// Turns the regions that a thread is in into one interned path.
#pragma once

#include "record/handle_hash.hpp"

#include <clgauge/detail/region_link.hpp>

#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string>

namespace clgauge::detail {

struct RegionPath {
    std::string text;
    std::uint16_t id = 0; ///< It is 0 once the ids have run out.
};

/// Gives the region that the calling thread's commands belong to, or null.
using RegionSource = const RegionLink* (*)();

/// The preloaded copy of clgauge exports this as `clgauge_outer_v1`, for a copy that the program links.
struct OuterTable {
    void (*replace_source)(RegionSource old, RegionSource added); ///< Either source may be null.
    void (*region_ended)(const RegionLink* link, std::uint64_t end);
};

inline std::uint64_t frame_of(const RegionLink* link) {
    for (; link != nullptr && link->frame == no_frame; link = link->outer) {
    }
    return link != nullptr ? link->frame : no_frame;
}

inline std::string full_path_of(const RegionLink& link) {
    return (link.outer != nullptr ? full_path_of(*link.outer) + '/' : "").append(link.name, link.size);
}

class RegionNames {
public:
    /// It is null unless the program has regions.
    static inline std::atomic<RegionSource> source{nullptr};

    static const RegionLink* innermost() {
        const RegionSource known = source.load(std::memory_order_relaxed);
        return known != nullptr ? known() : nullptr;
    }

    /// This copy of clgauge uses this index into a link's `paths`.
    static inline std::size_t slot = 0;

    /// The path is never freed.
    [[gnu::always_inline]] const RegionPath& path_of(const RegionLink& link) {
        return link.paths[slot] != nullptr ? *link.paths[slot] : *(link.paths[slot] = look_up(link));
    }

    /// Returns null outside any region.
    [[gnu::always_inline]] const std::string* current() {
        const RegionLink* const link = innermost();
        return link != nullptr ? &path_of(*link).text : nullptr;
    }

    /// Starts the limit on names anew, so that a case's keys do not depend on the cases before it.
    void renew_limit();

private:
    using Ends = std::pair<std::uint64_t, std::uint64_t>;

    /// Leads from the path `outer`, by the name of a region inside it, to `path`. It is never freed.
    struct Step {
        const RegionPath* outer;
        std::string name;
        Ends ends;
        const RegionPath* path;
    };

    template <typename Word>
    static Ends words_at_ends(std::string_view name) {
        std::array<Word, 2> words{};
        std::memcpy(&words[0], name.data(), sizeof(Word));
        std::memcpy(&words[1], name.data() + name.size() - sizeof(Word), sizeof(Word));
        return {words[0], words[1]};
    }

    /// Returns the first and last word of a name. With the size, they tell a name of up to 16 bytes from any other.
    [[gnu::always_inline]] static Ends ends_of(std::string_view name) {
        return name.size() >= 8   ? words_at_ends<std::uint64_t>(name)
               : name.size() >= 4 ? words_at_ends<std::uint32_t>(name)
               : name.size() >= 2 ? words_at_ends<std::uint16_t>(name)
               : name.empty()     ? Ends{}
                                  : words_at_ends<std::uint8_t>(name);
    }

    [[gnu::always_inline]] const RegionPath* look_up(const RegionLink& link) {
        const RegionPath* const outer = link.outer != nullptr ? path_around(link) : nullptr;
        const std::string_view name{link.name, link.size};
        const Ends ends = ends_of(name);
        const std::uint64_t hash =
            (reinterpret_cast<std::uintptr_t>(outer) + ends.first + 31 * ends.second) * golden_ratio;
        std::atomic<const Step*>& cached = cache_[hash >> (64 - cache_bits)];
        const Step* const step = cached.load(std::memory_order_acquire);
        const bool is_it = step != nullptr && step->outer == outer && step->ends == ends &&
                           step->name.size() == name.size() && (name.size() <= 16 || step->name == name);
        return is_it ? step->path : look_up_anew(outer, name, cached);
    }

    const RegionPath* path_around(const RegionLink& link);
    const RegionPath* look_up_anew(const RegionPath* outer, std::string_view name, std::atomic<const Step*>& cached);
    const Step* intern(const RegionPath* outer, std::string_view name);

    static constexpr unsigned cache_bits = 10;
    std::array<std::atomic<const Step*>, 1U << cache_bits> cache_{};
    std::mutex mutex_;
    std::map<std::string, RegionPath> paths_;
    std::map<std::pair<const RegionPath*, std::string>, Step> steps_;
    std::set<std::string> within_limit_;
};

} // namespace clgauge::detail
