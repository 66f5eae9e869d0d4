// Tells which work-groups the default device takes.
#pragma once

#include <clgauge/error.hpp>

#include <cstdint>
#include <vector>

namespace clgauge::detail {

struct WorkGroupLimits {
    std::uint64_t items = 0;
    std::vector<std::uint64_t> sides;

    bool allows(const std::vector<std::uint64_t>& local) const;
};

/// `opencl::require_fit` throws this.
class WorkGroupMisfit : public Error {
public:
    using Error::Error;
};

/// Throws `Error` if there is no device.
WorkGroupLimits default_device_limits();

} // namespace clgauge::detail
