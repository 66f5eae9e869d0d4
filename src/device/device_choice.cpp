// Matches --device against the devices' indices, names, types and platforms.
#include "device/device_choice.hpp"

#include "opencl/devices.hpp"
#include "os/strings.hpp"

#include <clgauge/detail/spelling.hpp>
#include <clgauge/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {

std::vector<DeviceDescription> list_devices() {
    std::vector<DeviceDescription> devices;
    for (cl_device_id device : all_devices()) {
        devices.push_back(describe_device(device));
    }
    return devices;
}

std::size_t choose_device(const std::vector<DeviceDescription>& devices, const std::string& wanted) {
    if (devices.empty()) {
        throw Error{
            "there is no OpenCL device. Install your device's driver, or PoCL (pocl-opencl-icd) to run on the CPU."};
    }
    const auto matching = [&](auto matches) {
        std::vector<std::size_t> found;
        for (std::size_t i = 0; i < devices.size(); ++i) {
            if (matches(devices[i])) {
                found.push_back(i);
            }
        }
        return found;
    };
    if (wanted.empty()) {
        for (const char* const type : {"GPU", "accelerator"}) {
            if (const auto found = matching([&](const auto& device) { return device.type == type; }); !found.empty()) {
                return found.front();
            }
        }
        return 0;
    }
    const std::optional<std::size_t> index = parse_exactly<std::size_t>(wanted);
    if (index && *index < devices.size()) {
        return *index;
    }
    if (index && *index < 100) { // A larger number may be a part of a model's name.
        throw Error{
            fmt::format("there is no device {}: the last is {}. See --list-devices.", *index, devices.size() - 1)};
    }
    const std::string part = lower_case(wanted);
    const auto holds = [&](const std::string& text) { return lower_case(text).find(part) != std::string::npos; };
    for (const auto& found : {matching([&](const auto& device) { return lower_case(device.name) == part; }),
                              matching([&](const auto& device) { return lower_case(device.type) == part; }),
                              matching([&](const auto& device) { return holds(device.name); }),
                              matching([&](const auto& device) { return holds(device.platform); })}) {
        if (found.size() > 1) {
            throw Error{fmt::format("'{}' fits the devices {}. Give one's index; see --list-devices.", wanted,
                                    fmt::join(found, ", "))};
        }
        if (found.size() == 1) {
            return found.front();
        }
    }
    if (part == "gpu" || part == "cpu" || part == "accelerator") {
        throw Error{
            fmt::format("there is no device of the type {}. Install its driver, or see --list-devices.", wanted)};
    }
    std::vector<std::string> names;
    names.reserve(devices.size());
    for (const DeviceDescription& device : devices) {
        names.push_back(device.name);
    }
    throw Error{fmt::format("unknown device '{}'.{} See --list-devices.", wanted, did_you_mean(wanted, names))};
}

} // namespace clgauge::detail
