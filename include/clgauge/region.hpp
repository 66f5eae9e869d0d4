// Names a stretch of one thread's work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace clgauge {
namespace detail {

/// `clgauge run` reads this from another build of clgauge: a change needs a new version of `clgauge_outer_v1`.
struct RegionLink {
    const char* name;
    std::size_t size;
    const RegionLink* outer;
    std::uint64_t serial; ///< never 0, and never used twice in a process
};

} // namespace detail

/// While it lives, a kernel `blur` that this thread enqueues is called `<name>/blur`. Regions nest.
class [[nodiscard]] Region {
public:
    [[nodiscard]] explicit Region(std::string name);
    ~Region();
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;

private:
    std::string name_;
    detail::RegionLink link_;
};

} // namespace clgauge
