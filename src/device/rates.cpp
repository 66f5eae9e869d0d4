// Times transfers by the host's clock, and kernels that only read, copy or multiply by their events.
#include "device/rates.hpp"

#include "device/side_queue.hpp"
#include "opencl/errors.hpp"
#include "opencl/info.hpp"
#include "os/steady_time.hpp"
#include "stats/rank_tests.hpp"

#include <clgauge/error.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <fmt/format.h>
#include <functional>
#include <vector>

namespace clgauge::detail {
namespace {

// Untouched pages may all be one page, and zeros may be compressed, so the buffer is filled first. The reader's store
// never happens, but the compiler cannot know that.
constexpr const char* bandwidth_source = R"(
kernel void clgauge_fill(global uint4* data) {
    const uint place = get_global_id(0);
    data[place] = (uint4)(place * 2654435761u, place * 40503u, place, 1);
}
kernel void clgauge_read(global uint4* data) {
    const size_t first = get_group_id(0) * get_local_size(0) * 4 + get_local_id(0), step = get_local_size(0);
    const uint4 sum = data[first] + data[first + step] + data[first + 2 * step] + data[first + 3 * step];
    if (sum.x + sum.y + sum.z == 1 && sum.w == 0) data[first] = sum;
}
kernel void clgauge_copy(global uint4* data) {
    data[get_global_id(0) + get_global_size(0)] = data[get_global_id(0)];
})";

// Eight chains hide the latency of a multiply-add. A vector's lanes differ, so that none can stand for the others.
// Drivers differ in which spelling they fuse: PoCL's `mad` runs at half the speed of the operators.
constexpr const char* arithmetic_source = R"(
#define FOUR(x) x x x x
#define BY_MAD(x) x = mad(x, m, m);
#define BY_OPERATORS(x) x = x * m + m;
#define CHAINS(STEP) \
    const REAL m = (REAL)(factor); \
    REAL a = LANES + (float)get_global_id(0), b = a + 1, c = a + 2, d = a + 3; \
    REAL e = a + 4, f = a + 5, g = a + 6, h = a + 7; \
    for (uint i = 0; i < steps; ++i) { \
        FOUR(FOUR(STEP(a) STEP(b) STEP(c) STEP(d) STEP(e) STEP(f) STEP(g) STEP(h))) \
    } \
    out[get_global_id(0)] = a + b + c + d + e + f + g + h;
kernel void clgauge_multiply(global REAL* out, uint steps, float factor) { CHAINS(BY_OPERATORS) }
kernel void clgauge_multiply_mad(global REAL* out, uint steps, float factor) { CHAINS(BY_MAD) }
)";
constexpr double flops_per_step = 4 * 4 * 8 * 2;

constexpr double long_command_ns = 5e6;
constexpr std::size_t first_buffer_size = 32 << 10;

std::size_t power_of_two_up_to(std::uint64_t limit) {
    std::size_t power = 1;
    while (power <= limit / 2) {
        power *= 2;
    }
    return power;
}

/// Returns a power of two that is at most `wanted`, and spares a small board's memory.
std::size_t largest_buffer(const SideQueue& side, std::uint64_t wanted) {
    const auto stated = [&](cl_device_info name) {
        return info<cl_ulong>(real_cl.clGetDeviceInfo, side.device(), name).value_or(0);
    };
    const std::uint64_t room = std::min(stated(CL_DEVICE_GLOBAL_MEM_SIZE) / 16, stated(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    return power_of_two_up_to(std::clamp<std::uint64_t>(room, first_buffer_size, wanted));
}

std::size_t work_group_for(const SideQueue& side, cl_kernel kernel) {
    const auto most =
        info<std::size_t>(real_cl.clGetKernelWorkGroupInfo, kernel, side.device(), CL_KERNEL_WORK_GROUP_SIZE);
    return power_of_two_up_to(std::min<std::size_t>(most.value_or(1), 256));
}

/// Calls `time` twice, and then up to `most` times in all while 30 ms have not passed.
Reals few_times(std::size_t most, const std::function<double()>& time) {
    Reals times;
    const std::uint64_t deadline = steady_ns_after(std::chrono::milliseconds{30});
    while (times.size() < 2 || (times.size() < most && steady_ns() < deadline)) {
        times.push_back(time());
    }
    return times;
}

double shortest_launch(SideQueue& side, cl_kernel kernel, std::size_t work_items) {
    const Reals times = few_times(8, [&] {
        const auto [start, end] = side.launch(kernel, work_items, work_group_for(side, kernel));
        return start != 0 && end >= start ? static_cast<double>(end - start)
                                          : throw Error{"the driver gave a kernel no stamps"};
    });
    return static_cast<double>(*std::min_element(times.begin(), times.end()));
}

double rate_over(double amount, double ns) {
    return ns > 0 ? amount * 1e9 / ns : throw Error{"the device's timer is too coarse"};
}

/// Returns the median time for each of `count` commands in a row, with one wait at their end.
double host_time_of(cl_command_queue queue, int count, const std::function<cl_int()>& command) {
    const auto time = [&] {
        cl_int status = CL_SUCCESS;
        const std::uint64_t start = steady_ns();
        for (int i = 0; i < count; ++i) {
            status = std::min(status, command());
        }
        status =
            std::min(status, real_cl.clFinish(queue)); // After a failure too, as commands may still use our memory.
        const std::uint64_t end = steady_ns();
        check(status, "run a command");
        return static_cast<double>(end - start) / count;
    };
    time(); // The first use of a buffer pays for its pages.
    return median_of(few_times(9, time));
}

/// Maps a buffer that the driver has allocated on the host, which is how OpenCL pins memory.
std::shared_ptr<void> pinned_memory(const SideQueue& side, cl_command_queue queue, std::size_t size) {
    const SideQueue::Buffer buffer = side.new_buffer(size, CL_MEM_ALLOC_HOST_PTR);
    cl_int code = CL_SUCCESS;
    void* const memory = real_cl.clEnqueueMapBuffer(queue, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                                    0, nullptr, nullptr, &code);
    check(code, "map a buffer");
    std::memset(memory, 1, size);
    return {memory, [queue, buffer](void* mapped) {
                real_cl.clEnqueueUnmapMemObject(queue, buffer.get(), mapped, 0, nullptr, nullptr);
                real_cl.clFinish(queue);
            }};
}

} // namespace

TransferCosts measure_transfers(const DeviceDescription& device) {
    SideQueue side{device, "kernel void clgauge_empty() {}", "clgauge_empty"};
    cl_command_queue queue = side.add_queue(0);
    SideQueue::Buffer buffer;
    std::vector<char> pageable;
    const auto time = [&](bool writes, void* memory, std::size_t size, cl_bool blocks, int count) {
        return host_time_of(queue, count, [&] {
            return writes
                       ? real_cl.clEnqueueWriteBuffer(queue, buffer.get(), blocks, 0, size, memory, 0, nullptr, nullptr)
                       : real_cl.clEnqueueReadBuffer(queue, buffer.get(), blocks, 0, size, memory, 0, nullptr, nullptr);
        });
    };
    const std::size_t most = largest_buffer(side, 32 << 20);
    do {
        pageable.assign(std::clamp(4 * pageable.size(), first_buffer_size, most), 1);
        buffer = side.new_buffer(pageable.size());
    } while (pageable.size() < most && time(true, pageable.data(), pageable.size(), CL_TRUE, 1) < long_command_ns);
    const std::size_t size = pageable.size();
    const std::shared_ptr<void> pinned = pinned_memory(side, queue, size);
    constexpr int burst = 32;
    const auto costs_of = [&](bool writes) {
        return DirectionCosts{rate_over(static_cast<double>(size), time(writes, pageable.data(), size, CL_TRUE, 1)),
                              rate_over(static_cast<double>(size), time(writes, pinned.get(), size, CL_TRUE, 1)),
                              time(writes, pageable.data(), 4, CL_TRUE, burst),
                              time(writes, pageable.data(), 4, CL_FALSE, burst)};
    };
    const auto launch_time = [&](cl_command_queue on, bool waits) {
        return host_time_of(on, burst, [&] {
            constexpr std::size_t one = 1;
            cl_event event = nullptr;
            const cl_int status = real_cl.clEnqueueNDRangeKernel(on, side.kernel(), 1, nullptr, &one, &one, 0, nullptr,
                                                                 on == side.queue() ? &event : nullptr);
            const cl_int waited = waits ? real_cl.clFinish(on) : CL_SUCCESS;
            return std::min({status, waited, event != nullptr ? real_cl.clReleaseEvent(event) : CL_SUCCESS});
        });
    };
    const double alone = launch_time(queue, false);
    const double waited = launch_time(queue, true);
    const double timed = launch_time(side.queue(), true);
    return {costs_of(true), costs_of(false), std::max(waited - alone, 0.0), std::max(timed - waited, 0.0)};
}

PeakBandwidth measure_bandwidth(const DeviceDescription& device) {
    SideQueue side{device, bandwidth_source, "clgauge_fill"};
    cl_kernel reader = side.add_kernel("clgauge_read");
    cl_kernel copier = side.add_kernel("clgauge_copy");
    const std::size_t most = largest_buffer(side, 512 << 20);
    // Only the last size counts, since a cache may hold the earlier ones.
    for (std::size_t size = first_buffer_size;; size = std::min(4 * size, most)) {
        const SideQueue::Buffer buffer = side.new_buffer(size);
        for (cl_kernel kernel : {side.kernel(), reader, copier}) {
            SideQueue::set_buffer_argument(kernel, buffer.get());
        }
        side.launch(side.kernel(), size / 16, work_group_for(side, side.kernel()));
        const double ns = std::min(shortest_launch(side, reader, size / 64), shortest_launch(side, copier, size / 32));
        if (ns >= long_command_ns || size == most) {
            return {rate_over(static_cast<double>(size), ns)};
        }
    }
}

PeakArithmetic measure_arithmetic(const DeviceDescription& device) {
    SideQueue side{device};
    const auto stated = [&](cl_device_info name) {
        return std::max(info<cl_uint>(real_cl.clGetDeviceInfo, side.device(), name).value_or(1), cl_uint{1});
    };
    const std::size_t width = power_of_two_up_to(std::min(stated(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), cl_uint{16}));
    std::string source =
        fmt::format("#define REAL float{}\n#define LANES (REAL)(0.0f", width > 1 ? std::to_string(width) : "");
    for (std::size_t lane = 1; lane < width; ++lane) {
        source += fmt::format(", 0.{:02}f", lane);
    }
    side.build(source.append(")").append(arithmetic_source).c_str(), "clgauge_multiply");
    const std::array kernels{side.kernel(), side.add_kernel("clgauge_multiply_mad")};
    const std::size_t group = std::max(work_group_for(side, kernels[0]), work_group_for(side, kernels[1]));
    const std::size_t most_items = group * 32 * stated(CL_DEVICE_MAX_COMPUTE_UNITS);
    const SideQueue::Buffer buffer = side.new_buffer(most_items * width * sizeof(float));
    // First the grid grows until it fills the device, and then each item's work.
    std::size_t items = group;
    for (cl_uint steps = 1;;) {
        const auto time = [&](cl_kernel kernel) {
            const float factor = 0.5F;
            SideQueue::set_buffer_argument(kernel, buffer.get());
            check(real_cl.clSetKernelArg(kernel, 1, sizeof steps, &steps), "set an argument");
            check(real_cl.clSetKernelArg(kernel, 2, sizeof factor, &factor), "set an argument");
            return shortest_launch(side, kernel, items);
        };
        const double ns = std::min(time(kernels[0]), time(kernels[1]));
        if (ns >= long_command_ns || steps >= 1U << 14U) {
            return {rate_over(flops_per_step * steps * static_cast<double>(items * width), ns)};
        }
        steps *= items == most_items ? 4 : 1;
        items = std::min(4 * items, most_items);
    }
}

} // namespace clgauge::detail
