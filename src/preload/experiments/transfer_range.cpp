#include "preload/experiments/transfer_range.hpp"

#include "opencl/symbol_table.hpp"
#include "os/xxhash.hpp"

#include <algorithm>

namespace clgauge::detail {

std::uint64_t HostRange::hash() const {
    const std::size_t row = row_pitch != 0 ? row_pitch : size[0];
    const std::size_t slice = slice_pitch != 0 ? slice_pitch : row * size[1];
    Xxh3 hash;
    for (std::size_t z = origin[2]; z < origin[2] + size[2]; ++z) {
        for (std::size_t y = origin[1]; y < origin[1] + size[1]; ++y) {
            hash.add(static_cast<const std::byte*>(data) + z * slice + y * row + origin[0], size[0]);
        }
    }
    return hash.value();
}

std::optional<std::uint64_t> DeviceRange::hash(cl_command_queue queue, std::size_t bytes, cl_uint waits,
                                               const cl_event* wait_list) const {
    constexpr std::size_t most_at_once = 16 << 20;
    constexpr Extent no_offset{};
    const std::size_t room = form == Form::buffer ? std::min(bytes, most_at_once) : bytes;
    const std::unique_ptr<void, void (*)(void*)> copy{std::malloc(room), std::free};
    Xxh3 hash;
    for (std::size_t done = 0; done < bytes; done += room) {
        const std::size_t part = std::min(room, bytes - done);
        const cl_int status =
            copy == nullptr        ? CL_OUT_OF_HOST_MEMORY
            : form == Form::buffer ? real_cl.clEnqueueReadBuffer(queue, object, CL_TRUE, origin[0] + done, part,
                                                                 copy.get(), waits, wait_list, nullptr)
            : form == Form::image
                ? real_cl.clEnqueueReadImage(queue, object, CL_TRUE, origin.data(), size.data(), 0, 0, copy.get(),
                                             waits, wait_list, nullptr)
                : real_cl.clEnqueueReadBufferRect(queue, object, CL_TRUE, origin.data(), no_offset.data(), size.data(),
                                                  row_pitch, slice_pitch, 0, 0, copy.get(), waits, wait_list, nullptr);
        if (status != CL_SUCCESS) {
            return std::nullopt;
        }
        hash.add(copy.get(), part);
    }
    return hash.value();
}

} // namespace clgauge::detail
