// What tells one kernel from another, whatever its handle is.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace clgauge::detail {

struct KernelIdentity {
    std::string name;
    std::string options;
    std::uint64_t program = 0; ///< a hash of its source and headers, or of its binary
    std::uint64_t binary = 0;  ///< that of the binary which was read from it, as another process may load that

    friend bool operator<(const KernelIdentity& a, const KernelIdentity& b) {
        return std::tie(a.name, a.options, a.program) < std::tie(b.name, b.options, b.program);
    }
};

} // namespace clgauge::detail
