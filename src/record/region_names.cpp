// Interns the paths of regions that the cache does not hold.
#include "record/region_names.hpp"

#include "record/command.hpp"

namespace clgauge::detail {
namespace {

// This is no member, since the links in a forked child still point at the parent's paths.
std::atomic<std::uint32_t> next_id{1};

const RegionPath& beyond_limit() {
    static const auto* const path = new RegionPath{other_regions, 0};
    return *path;
}

} // namespace

const RegionPath* RegionNames::look_up_anew(const RegionPath* outer, std::string_view name,
                                            std::atomic<const Step*>& cached) {
    const Step* const step = intern(outer, name);
    cached.store(step, std::memory_order_release);
    return step != nullptr ? step->path : &beyond_limit();
}

const RegionPath* RegionNames::path_around(const RegionLink& link) {
    return &path_of(*link.outer);
}

const RegionNames::Step* RegionNames::intern(const RegionPath* outer, std::string_view name) {
    const std::string text = (outer != nullptr ? outer->text + '/' : "").append(name);
    const std::lock_guard guard{mutex_};
    if (outer == &beyond_limit() || (within_limit_.size() >= limits::regions && within_limit_.count(text) == 0)) {
        return nullptr;
    }
    within_limit_.insert(text);
    const auto [path, is_new] = paths_.try_emplace(text, RegionPath{text, 0});
    if (is_new && next_id < UINT16_MAX) {
        path->second.id = static_cast<std::uint16_t>(next_id++);
    }
    return &steps_.try_emplace({outer, std::string{name}}, Step{outer, std::string{name}, ends_of(name), &path->second})
                .first->second;
}

void RegionNames::renew_limit() {
    const std::lock_guard guard{mutex_};
    within_limit_.clear();
    for (std::atomic<const Step*>& step : cache_) {
        step.store(nullptr, std::memory_order_relaxed);
    }
}

} // namespace clgauge::detail
