// Checks a work-group against the limits of the device and of the kernel.
#include "device/work_group_limits.hpp"

#include "opencl/info.hpp"

#include <clgauge/detail/default_device.hpp>

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {

bool WorkGroupLimits::allows(const std::vector<std::uint64_t>& local) const {
    std::uint64_t room = items;
    for (std::size_t axis = 0; axis < local.size(); ++axis) {
        if (local[axis] == 0 || local[axis] > room || (axis < sides.size() && local[axis] > sides[axis])) {
            return false;
        }
        room /= local[axis];
    }
    return true;
}

WorkGroupLimits default_device_limits() {
    cl_device_id device = default_device();
    std::vector<std::size_t> sides(
        info<cl_uint>(real_cl.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).value_or(0));
    if (real_cl.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides.size() * sizeof(std::size_t), sides.data(),
                                nullptr) != CL_SUCCESS) {
        sides.clear();
    }
    return {info<std::size_t>(real_cl.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE).value_or(SIZE_MAX),
            {sides.begin(), sides.end()}};
}

void require_fit(cl_kernel kernel, std::size_t dimensions, const std::size_t* local) {
    cl_device_id device = default_device();
    const std::vector<std::uint64_t> group(local, local + dimensions);
    WorkGroupLimits limits = default_device_limits();
    limits.items = std::min<std::uint64_t>(
        limits.items, info<std::size_t>(real_cl.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE)
                          .value_or(SIZE_MAX));
    if (!limits.allows(group)) {
        throw WorkGroupMisfit{
            fmt::format("a work-group of {} does not fit: this kernel takes up to {} items, and sides of up to {}",
                        fmt::join(group, "x"), limits.items, fmt::join(limits.sides, "x"))};
    }
    const auto fixed = info<std::array<std::size_t, 3>>(real_cl.clGetKernelWorkGroupInfo, kernel, device,
                                                        CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    std::array<std::size_t, 3> sides{1, 1, 1};
    std::copy_n(local, std::min(dimensions, sides.size()), sides.begin());
    if (fixed && fixed->front() != 0 && *fixed != sides) {
        throw WorkGroupMisfit{fmt::format("a work-group of {} does not fit: the kernel requires {}",
                                          fmt::join(group, "x"), fmt::join(*fixed, "x"))};
    }
    const auto needed = info<cl_ulong>(real_cl.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    const auto present = info<cl_ulong>(real_cl.clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (needed && present && *needed > *present) {
        throw WorkGroupMisfit{
            fmt::format("the kernel needs {} bytes of local memory, and the device has {}", *needed, *present)};
    }
}

} // namespace clgauge::detail
