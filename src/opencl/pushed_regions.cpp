// Each push that is heard becomes a `Region` on the heap, so it shares the thread's chain with those of C++.
#include "opencl/pushed_regions.hpp"

#include "record/command.hpp"
#include "record/region_tap.hpp"

#include <clgauge/region.hpp>

#include <utility>

namespace clgauge::detail {
namespace {

struct PushedRegion {
    Region region;
    std::uint64_t depth;
    PushedRegion* earlier;
};

/// Unheard pushes are counted too, since a listener may come or go between a push and its pop.
struct Pushes {
    std::uint64_t depth;
    std::uint64_t depth_of_last; ///< It is 0 if there is no `last`.
    PushedRegion* last;
};
[[gnu::tls_model("initial-exec")]] thread_local Pushes pushes{};

[[gnu::noinline]] void push_heard(const char* name, std::uint64_t frame) {
    pushes.last =
        new PushedRegion{Region{std::string_view{name != nullptr ? name : ""}, frame}, pushes.depth, pushes.last};
    pushes.depth_of_last = pushes.depth;
}

[[gnu::noinline]] void pop_heard_or_stray() {
    if (pushes.depth == 0) {
        report_instant(stray_pop);
        return;
    }
    --pushes.depth;
    const std::unique_ptr<PushedRegion> ended{std::exchange(pushes.last, pushes.last->earlier)};
    pushes.depth_of_last = pushes.last != nullptr ? pushes.last->depth : 0;
}

} // namespace

void push_region(const char* name, std::uint64_t frame) noexcept {
    ++pushes.depth;
    if (region_listeners.load(std::memory_order_relaxed) != 0) {
        push_heard(name, frame);
    }
}

void pop_region() noexcept {
    if (pushes.depth == pushes.depth_of_last) {
        pop_heard_or_stray();
    } else {
        --pushes.depth;
    }
}

} // namespace clgauge::detail
