// The one list of the facts in `KernelResources`, by which the ledger and the JSON carry them.
#pragma once

#include <clgauge/details.hpp>

#include <array>

namespace clgauge::detail {

struct ResourceField {
    const char* name;
    std::optional<std::uint64_t> KernelResources::*member;
};

inline constexpr std::array resource_fields{
    ResourceField{"work_group_multiple", &KernelResources::work_group_multiple},
    ResourceField{"compute_units", &KernelResources::compute_units},
    ResourceField{"registers", &KernelResources::registers},
    ResourceField{"spilled_bytes", &KernelResources::spilled_bytes},
    ResourceField{"private_bytes", &KernelResources::private_bytes},
    ResourceField{"local_bytes", &KernelResources::local_bytes},
};

/// Holds each fact plus 1, or 0 if it is not known, so that any bytes in shared memory are a valid value.
using PackedResources = std::array<std::uint64_t, resource_fields.size()>;

inline PackedResources packed(const KernelResources& resources) {
    PackedResources values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = (resources.*resource_fields[i].member).value_or(UINT64_MAX) + 1;
    }
    return values;
}

inline KernelResources unpacked(const PackedResources& values) {
    KernelResources resources;
    for (std::size_t i = 0; i < values.size(); ++i) {
        resources.*resource_fields[i].member = values[i] != 0 ? std::optional{values[i] - 1} : std::nullopt;
    }
    return resources;
}

} // namespace clgauge::detail
