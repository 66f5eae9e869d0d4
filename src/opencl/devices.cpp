// Asks the driver for its devices, and for what identifies each.
#include "opencl/devices.hpp"

#include "opencl/info.hpp"

#include <algorithm>
#include <cstdio>

namespace clgauge::detail {
namespace {

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
    return handle_list<cl_device_id>(real_cl.clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
}

const char* type_name(cl_device_type type) {
    return (type & CL_DEVICE_TYPE_GPU) != 0           ? "GPU"
           : (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator"
           : (type & CL_DEVICE_TYPE_CPU) != 0         ? "CPU"
                                                      : "other";
}

/// Each vendor's query is made only if its extension is there, since the same number may mean something else elsewhere.
std::string pci_of(cl_device_id device, const std::string& extensions) {
    const auto has = [&](const char* name) { return extensions.find(name) != std::string::npos; };
    const auto number = [&](cl_device_info name) { return info<cl_uint>(real_cl.clGetDeviceInfo, device, name); };
    constexpr cl_device_info khr_bus_info = 0x410F, nv_bus = 0x4008, nv_slot = 0x4009, nv_domain = 0x400A,
                             amd_topology = 0x4037;
    if (has("cl_khr_pci_bus_info")) {
        if (const auto parts = info<std::array<cl_uint, 4>>(real_cl.clGetDeviceInfo, device, khr_bus_info)) {
            return pci_address((*parts)[0], (*parts)[1], (*parts)[2], (*parts)[3]);
        }
    }
    if (has("cl_nv_device_attribute_query") && number(nv_bus) && number(nv_slot)) {
        return pci_address(number(nv_domain).value_or(0), *number(nv_bus), *number(nv_slot) >> 3U,
                           *number(nv_slot) & 7U);
    }
    if (has("cl_amd_device_attribute_query")) {
        if (const auto bytes = info<std::array<cl_uchar, 24>>(real_cl.clGetDeviceInfo, device, amd_topology);
            bytes && (*bytes)[0] == 1) {
            return pci_address(0, (*bytes)[21], (*bytes)[22], (*bytes)[23]);
        }
    }
    return {};
}

std::string uuid_of(cl_device_id device, const std::string& extensions) {
    constexpr cl_device_info khr_uuid = 0x106A;
    const auto bytes = extensions.find("cl_khr_device_uuid") != std::string::npos
                           ? info<std::array<cl_uchar, 16>>(real_cl.clGetDeviceInfo, device, khr_uuid)
                           : std::nullopt;
    std::string text;
    for (std::size_t i = 0; bytes && i < bytes->size(); ++i) {
        constexpr const char* digits = "0123456789abcdef";
        text.append(i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "") +=
            {digits[(*bytes)[i] / 16], digits[(*bytes)[i] % 16]};
    }
    return text;
}

} // namespace

std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
    std::array<char, 40> text{}; // fmt is not used, since this code is loaded into other programs.
    static_cast<void>(std::snprintf(text.data(), text.size(), "%04x:%02x:%02x.%x", domain, bus, device, function));
    return text.data();
}

std::vector<cl_platform_id> all_platforms() {
    return handle_list<cl_platform_id>(real_cl.clGetPlatformIDs);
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
    const auto text = [&](cl_device_info name) { return text_info(real_cl.clGetDeviceInfo, device, name); };
    DeviceDescription description;
    description.name = text(CL_DEVICE_NAME);
    description.type = type_name(info<cl_device_type>(real_cl.clGetDeviceInfo, device, CL_DEVICE_TYPE).value_or(0));
    description.vendor = text(CL_DEVICE_VENDOR);
    description.version = text(CL_DEVICE_VERSION);
    description.driver = text(CL_DRIVER_VERSION);
    description.pci = pci_of(device, text(CL_DEVICE_EXTENSIONS));
    description.uuid = uuid_of(device, text(CL_DEVICE_EXTENSIONS));
    if (const auto platform = info<cl_platform_id>(real_cl.clGetDeviceInfo, device, CL_DEVICE_PLATFORM)) {
        description.platform = text_info(real_cl.clGetPlatformInfo, *platform, CL_PLATFORM_NAME);
        const std::vector<cl_device_id> siblings = devices_of(*platform);
        description.ordinal =
            static_cast<std::uint32_t>(std::find(siblings.begin(), siblings.end(), device) - siblings.begin());
    }
    return description;
}

} // namespace clgauge::detail
