// Keeps each thread's chain of open regions, and tells the listeners when one begins or ends.
#include "opencl/recorder.hpp"
#include "os/libraries.hpp"
#include "record/region_tap.hpp"

#include <clgauge/region.hpp>

#include <dlfcn.h>

namespace clgauge {
namespace detail {

std::atomic<RegionTap> region_tap{nullptr};
std::atomic<std::uint32_t> region_listeners{0};

struct OpenRegionState {
    std::string path;
    RegionLink link{};         ///< Listeners get this when the region ends, in whichever thread.
    RegionLink for_commands{}; ///< Commands of the thread that began the region get this.
    const RegionLink* around = nullptr;
    std::atomic<bool> has_ended{false};
};

namespace {

constexpr std::uint32_t timing_listeners = region_flag::own_listener | region_flag::outer_listener;

const OuterTable* outer_table = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local const RegionLink* innermost_region = nullptr;

/// The plain pointer is for the hooks, which may run after the thread's destructors.
struct LastOpened {
    ~LastOpened() { plain = nullptr; }
    std::shared_ptr<OpenRegionState> owner;
    static inline thread_local const OpenRegionState* plain = nullptr;
};

const RegionLink* commands_region() {
    const OpenRegionState* const open = LastOpened::plain;
    return open != nullptr && open->around == innermost_region && !open->has_ended ? &open->for_commands
                                                                                   : innermost_region;
}

// A plug-in that has its own copy of clgauge may be unloaded.
[[gnu::destructor(101)]] void withdraw_regions() {
    if (outer_table != nullptr) {
        outer_table->replace_source(commands_region, nullptr);
    }
}

[[gnu::always_inline]] inline void tell_listeners(const RegionLink& link) {
    const std::uint64_t end = (link.flags & timing_listeners) != 0 ? steady_ns() : 0;
    if ((link.flags & region_flag::lttng_listener) != 0) {
        region_tap.load()(link, false);
    }
    if ((link.flags & region_flag::own_listener) != 0) {
        Recorder::instance().region_ended(link, end);
    }
    if ((link.flags & region_flag::outer_listener) != 0) {
        outer_table->region_ended(&link, end);
    }
}

[[gnu::noinline]] void announce_begin(RegionLink& link) {
    if ((link.flags & region_flag::dormant_listener) != 0) {
        Recorder::instance();
        link.flags |= region_listeners & region_flag::own_listener;
    }
    if ((link.flags & region_flag::lttng_listener) != 0) {
        region_tap.load()(link, true);
    }
}

[[gnu::always_inline]] inline void start_timing(RegionLink& link) {
    if ((link.flags & (region_flag::lttng_listener | region_flag::dormant_listener)) != 0) {
        announce_begin(link);
    }
    link.begin = (link.flags & timing_listeners) != 0 ? steady_ns() : 0;
}

/// Regions on the heap may end out of order.
[[gnu::noinline]] void unlink_from_the_middle(const RegionLink& link) {
    const RegionLink** inner = &innermost_region;
    while (*inner != nullptr && *inner != &link) {
        (*inner)->paths = {};
        inner = &const_cast<RegionLink*>(*inner)->outer;
    }
    if (*inner != nullptr) {
        *inner = link.outer;
    }
}

} // namespace

void announce_regions() {
    [[maybe_unused]] static const bool is_announced = [] {
        const DlerrorGuard guard;
        RegionNames::source = commands_region;
        outer_table = static_cast<const OuterTable*>(system_dlsym()(RTLD_DEFAULT, "clgauge_outer_v1"));
        if (outer_table != nullptr) {
            outer_table->replace_source(nullptr, commands_region);
            region_listeners |= region_flag::outer_listener;
        }
        return true;
    }();
}

void report_instant(const char* name) {
    RegionLink link{
        name, static_cast<std::uint32_t>(std::string_view{name}.size()), region_listeners, nullptr, no_frame, {}, 0};
    start_timing(link);
    tell_listeners(link);
}

bool is_under_clgauge_run() {
    return outer_table != nullptr;
}

void begin_region(RegionLink& link, const char* name, std::size_t size, std::uint64_t frame) noexcept {
    link.name = name;
    link.size = static_cast<std::uint32_t>(size);
    link.frame = frame;
    link.paths = {};
    link.outer = std::exchange(innermost_region, &link);
    start_timing(link);
}

void end_region(RegionLink& link) noexcept {
    tell_listeners(link);
    if (innermost_region == &link) {
        innermost_region = link.outer;
    } else {
        unlink_from_the_middle(link);
    }
    if ((link.flags & region_flag::holds_open_region) != 0 && LastOpened::plain != nullptr &&
        LastOpened::plain->around == &link) {
        LastOpened::plain = nullptr;
    }
    if ((link.flags & region_flag::owns_name) != 0) {
        delete[] link.name;
    }
}

} // namespace detail

OpenRegion begin_region(std::string_view name, FrameId frame) {
    using namespace detail;
    const std::uint32_t listeners = region_listeners.load(std::memory_order_relaxed);
    OpenRegion region;
    if (listeners == 0) {
        return region;
    }
    OpenRegionState& state = *(region.state_ = std::make_shared<OpenRegionState>());
    state.around = innermost_region;
    state.path = (state.around != nullptr ? full_path_of(*state.around) + '/' : "").append(name);
    if (state.around != nullptr) {
        state.around->flags |= region_flag::holds_open_region;
    }
    state.for_commands = state.link = {state.path.data(),
                                       static_cast<std::uint32_t>(state.path.size()),
                                       listeners | region_flag::ends_anywhere,
                                       nullptr,
                                       frame.value() != no_frame ? frame.value() : frame_of(state.around),
                                       {},
                                       0};
    thread_local LastOpened last;
    last.owner = region.state_;
    LastOpened::plain = &state;
    start_timing(state.link);
    state.for_commands.begin = state.link.begin;
    return region;
}

void OpenRegion::end() const noexcept {
    if (state_ != nullptr && !state_->has_ended.exchange(true)) {
        detail::tell_listeners(state_->link);
    }
}

} // namespace clgauge
