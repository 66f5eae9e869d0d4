#include "opencl/region_names.hpp"

#include "opencl/command.hpp"

namespace clgauge::detail {

const std::string* RegionNames::path_of(const RegionLink* innermost) {
    thread_local std::uint64_t last_serial = 0;
    thread_local const std::string* last_path = nullptr;
    if (innermost == nullptr) {
        return nullptr;
    }
    if (innermost->serial != last_serial) {
        std::string path{innermost->name, innermost->size};
        for (const RegionLink* outer = innermost->outer; outer != nullptr; outer = outer->outer) {
            path.insert(0, 1, '/').insert(0, outer->name, outer->size);
        }
        const std::lock_guard guard{mutex_};
        if (within_limit_.size() < limits::regions) {
            within_limit_.insert(path);
        } else if (within_limit_.count(path) == 0) {
            path = other_regions;
        }
        last_path = &*paths_.insert(std::move(path)).first;
        last_serial = innermost->serial;
    }
    return last_path;
}

void RegionNames::renew_limit() {
    const std::lock_guard guard{mutex_};
    within_limit_.clear();
}

} // namespace clgauge::detail
