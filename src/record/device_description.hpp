// Describes an OpenCL device, as results name it.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace clgauge::detail {

struct DeviceDescription {
    std::string name;
    std::string type;
    std::string vendor;
    std::string version;
    std::string driver;
    std::string platform;
    std::uint32_t ordinal = 0; ///< Its index on the platform tells identical devices apart.
    std::string pci = {};      ///< It is empty if the driver does not say, as is `uuid`.
    std::string uuid = {};     ///< It is in lower case, grouped 8-4-4-4-12.

    auto identity() const { return std::tie(platform, ordinal, name); }
    friend bool operator==(const DeviceDescription& a, const DeviceDescription& b) {
        return a.identity() == b.identity();
    }
    friend bool operator<(const DeviceDescription& a, const DeviceDescription& b) {
        return a.identity() < b.identity();
    }
};

/// Returns a text such as 0000:03:00.0.
std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function);

} // namespace clgauge::detail
