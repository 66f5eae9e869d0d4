// Tells one kernel from another, whatever their handles are.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace clgauge::detail {

struct KernelIdentity {
    std::string name;
    std::string options;
    std::uint64_t program = 0; ///< This is a hash of the program's source and headers, or of its binary.
    std::uint64_t binary = 0;  ///< This is a hash of the binary that was read back, which another process may load.

    friend bool operator<(const KernelIdentity& a, const KernelIdentity& b) {
        return std::tie(a.name, a.options, a.program) < std::tie(b.name, b.options, b.program);
    }
};

} // namespace clgauge::detail
