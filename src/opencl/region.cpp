#include "opencl/region_names.hpp"
#include "os/libraries.hpp"

#include <dlfcn.h>

namespace clgauge {
namespace {

thread_local const detail::RegionLink* innermost = nullptr;

bool announce_regions() {
    const detail::RegionSource source = [] { return innermost; };
    detail::RegionNames::source = source;
    if (const detail::Address outer = detail::system_dlsym()(RTLD_DEFAULT, "clgauge_outer_v1")) {
        static_cast<const detail::OuterTable*>(outer)->use_regions(source);
    }
    dlerror();
    return true;
}

std::uint64_t next_serial() {
    // Each thread draws a range of its own, so that threads share no counter.
    constexpr std::uint64_t range = 1 << 20;
    static std::atomic<std::uint64_t> next_range{range};
    thread_local std::uint64_t next = 0;
    if (next % range == 0) {
        next = next_range.fetch_add(range, std::memory_order_relaxed);
    }
    return next++;
}

} // namespace

Region::Region(std::string name) : name_(std::move(name)), link_{name_.data(), name_.size(), innermost, next_serial()} {
    [[maybe_unused]] static const bool announced = announce_regions();
    innermost = &link_;
}

Region::~Region() {
    // Regions on the heap may end out of order.
    const detail::RegionLink** inner = &innermost;
    while (*inner != nullptr && *inner != &link_) {
        auto* const still_open = const_cast<detail::RegionLink*>(*inner);
        still_open->serial = next_serial();
        inner = &still_open->outer;
    }
    if (*inner != nullptr) {
        *inner = link_.outer;
    }
}

} // namespace clgauge
