#include "opencl/devices.hpp"

#include "opencl/info.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

template <typename Handle, typename Query, typename... Subject>
std::vector<Handle> listed(Query query, Subject... subject) {
    cl_uint count = 0;
    if (query(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<Handle> handles(count);
    return query(subject..., count, handles.data(), nullptr) == CL_SUCCESS ? handles : std::vector<Handle>{};
}

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
    return listed<cl_device_id>(real.clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
}

const char* type_name(cl_device_type type) {
    return (type & CL_DEVICE_TYPE_GPU) != 0           ? "GPU"
           : (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator"
           : (type & CL_DEVICE_TYPE_CPU) != 0         ? "CPU"
                                                      : "other";
}

} // namespace

std::vector<cl_platform_id> all_platforms() {
    return listed<cl_platform_id>(real.clGetPlatformIDs);
}

std::vector<cl_device_id> all_devices() {
    std::vector<cl_device_id> devices;
    for (cl_platform_id platform : all_platforms()) {
        const std::vector<cl_device_id> more = devices_of(platform);
        devices.insert(devices.end(), more.begin(), more.end());
    }
    return devices;
}

DeviceDescription describe_device(cl_device_id device) {
    const auto text = [&](cl_device_info name) { return text_info(real.clGetDeviceInfo, device, name); };
    DeviceDescription description;
    description.name = text(CL_DEVICE_NAME);
    description.type = type_name(info<cl_device_type>(real.clGetDeviceInfo, device, CL_DEVICE_TYPE).value_or(0));
    description.vendor = text(CL_DEVICE_VENDOR);
    description.version = text(CL_DEVICE_VERSION);
    description.driver = text(CL_DRIVER_VERSION);
    if (const auto platform = info<cl_platform_id>(real.clGetDeviceInfo, device, CL_DEVICE_PLATFORM)) {
        description.platform = text_info(real.clGetPlatformInfo, *platform, CL_PLATFORM_NAME);
        const std::vector<cl_device_id> siblings = devices_of(*platform);
        description.ordinal =
            static_cast<std::uint32_t>(std::find(siblings.begin(), siblings.end(), device) - siblings.begin());
    }
    return description;
}

} // namespace clgauge::detail
