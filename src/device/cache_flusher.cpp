// Reads through a large buffer on each device, or on the host.
#include "device/cache_flusher.hpp"

#include "device/side_queue.hpp"
#include "opencl/info.hpp"
#include "os/host.hpp"

#include <clgauge/error.hpp>
#include <clgauge/keep.hpp>

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

// The first launch writes, since untouched pages may all be one page, and zeros may be compressed.
constexpr const char* flush_source = R"(
kernel void clgauge_flush(global uint4* data, uint writes) {
    const uint place = get_global_id(0);
    if (writes) data[place] = (uint4)(place * 2654435761u, place * 40503u, place, 1);
    else if (data[place].w == 0) data[place].x = 0;
})";

constexpr std::size_t element = 16;
constexpr std::uint64_t mebibyte = 1 << 20;

/// Stated sizes only raise the 256 MiB, as the H100 states 4 MiB and has 50 MB. The cap spares a small board's memory.
std::size_t flush_size(std::uint64_t stated_cache, std::uint64_t memory) {
    return std::max(std::min(std::max(256 * mebibyte, 2 * stated_cache), memory / 8) / mebibyte, std::uint64_t{1}) *
           mebibyte;
}

} // namespace

CacheFlusher::CacheFlusher(const std::vector<DeviceDescription>& devices) {
    if (devices.empty()) {
        host_.assign(flush_size(host_cache_size(), host_memory_size()), 1);
    }
    for (const DeviceDescription& device : devices) {
        try {
            auto queue = std::make_unique<SideQueue>(device, flush_source, "clgauge_flush");
            const auto stated = [&](cl_device_info name, cl_ulong otherwise) {
                return info<cl_ulong>(real_cl.clGetDeviceInfo, queue->device(), name).value_or(otherwise);
            };
            const std::size_t size = std::min<std::size_t>(
                flush_size(stated(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0), stated(CL_DEVICE_GLOBAL_MEM_SIZE, 0)),
                stated(CL_DEVICE_MAX_MEM_ALLOC_SIZE, UINT64_MAX) / mebibyte * mebibyte);
            queue->set_buffer_argument(size);
            queue->set_uint_argument(1, 1);
            queue->launch(size / element);
            queue->set_uint_argument(1, 0);
            readers_.push_back({std::move(queue), size / element});
        } catch (const Error& error) {
            throw Error{
                fmt::format("--cold cannot empty the cache of {}: {}. Run without it.", device.name, error.what())};
        }
    }
}

CacheFlusher::~CacheFlusher() = default;

void CacheFlusher::flush() {
    char sum = 0;
    for (std::size_t place = 0; place < host_.size(); place += 64) {
        sum = static_cast<char>(sum ^ host_[place]);
    }
    keep(sum);
    for (const Reader& reader : readers_) {
        reader.queue->launch(reader.work_items);
    }
}

} // namespace clgauge::detail
