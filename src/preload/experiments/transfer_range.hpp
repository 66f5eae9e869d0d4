// Describes both ends of a read or a write, and hashes what each holds.
#pragma once

#include "opencl/api.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

namespace clgauge::detail {

using Extent = std::array<std::size_t, 3>;

/// Holds rows of bytes, which may lie apart. A pitch of 0 means that they do not.
struct HostRange {
    const void* data = nullptr;
    Extent size{}; ///< The first is in bytes.
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    Extent origin{};

    std::size_t bytes() const { return size[0] * size[1] * size[2]; }
    /// Equal bytes have equal hashes, however they are laid out.
    std::uint64_t hash() const;
};

struct DeviceRange {
    enum class Form { buffer, rectangle, image };

    cl_mem object = nullptr;
    Form form = Form::buffer;
    Extent origin{};
    Extent size{}; ///< It is in pixels for an image.
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;

    /// Reads the `bytes` back behind those events and hashes them. Returns nothing if the driver refuses.
    std::optional<std::uint64_t> hash(cl_command_queue queue, std::size_t bytes, cl_uint waits,
                                      const cl_event* wait_list) const;

    auto fields() const { return std::tie(object, form, origin, size, row_pitch, slice_pitch); }
    friend bool operator<(const DeviceRange& a, const DeviceRange& b) { return a.fields() < b.fields(); }
};

} // namespace clgauge::detail
