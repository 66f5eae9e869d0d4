// Tells one kernel from another, whatever their handles are.
#pragma once

#include "record/resource_fields.hpp"

#include <string>
#include <tuple>

namespace clgauge::detail {

struct KernelIdentity {
    std::string name;
    std::string options;
    std::uint64_t program = 0; ///< This is a hash of the program's source and headers, or of its binary.
    std::uint64_t binary = 0;  ///< This is a hash of the binary that was read back, which another process may load.
    PackedResources resources = {};

    friend bool operator<(const KernelIdentity& a, const KernelIdentity& b) {
        return std::tie(a.name, a.options, a.program, a.resources) <
               std::tie(b.name, b.options, b.program, b.resources);
    }
};

} // namespace clgauge::detail
