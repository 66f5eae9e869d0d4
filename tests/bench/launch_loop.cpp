// Launches an empty kernel in a loop. Prints the ns a launch, the peak memory in KiB, and for `floor` the device time.
//
//     launch_loop plain|floor|shapes THREADS LAUNCHES LAUNCHES_BETWEEN_SYNCS
//
// `floor` is the least that timing needs, by hand: keep each event, read two stamps, release it.
#include "opencl/api.hpp"
#include "os/steady_time.hpp"
#include "peak_memory.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#ifdef LINKS_CLGAUGE
#include <clgauge/queues.hpp>
#endif

namespace {

struct Job {
    std::string mode;
    std::size_t launches = 0;
    std::size_t between_syncs = 0;
};

void check(cl_int code) {
    if (code != CL_SUCCESS) {
        static_cast<void>(std::fprintf(stderr, "OpenCL error %d\n", code));
        std::exit(1);
    }
}

cl_ulong launch(const Job& job, std::size_t launches, cl_command_queue queue, cl_kernel kernel) {
    const bool by_hand = job.mode == "floor";
    const std::size_t growth = job.mode == "shapes" ? 1 : 0;
    std::vector<cl_event> events(by_hand ? job.between_syncs : 0);
    cl_ulong total = 0;
    std::size_t size = 1;
    for (std::size_t done = 0; done < launches; done += job.between_syncs) {
        for (std::size_t i = 0; i < job.between_syncs; ++i, size += growth) {
            check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr,
                                         by_hand ? &events[i] : nullptr));
        }
        check(clFinish(queue));
        for (cl_event event : events) {
            cl_ulong start = 0;
            cl_ulong end = 0;
            check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
            check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
            total += end - start;
            clReleaseEvent(event);
        }
    }
    return total;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 5) {
        return 2;
    }
#ifdef LINKS_CLGAUGE
    clgauge::opencl::wait_for_queues();
#endif
    const Job job{argv[1], std::stoul(argv[3]), std::stoul(argv[4])};
    const std::size_t thread_count = std::stoul(argv[2]);
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const char* source = "kernel void null_1() {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));

    std::atomic<std::size_t> ready{0};
    std::atomic<std::uint64_t> spent{0};
    std::atomic<std::uint64_t> device_time{0};
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (std::size_t i = 0; i < thread_count; ++i) {
        threads.emplace_back([&] {
            cl_command_queue queue =
                clCreateCommandQueue(context, device, job.mode == "floor" ? CL_QUEUE_PROFILING_ENABLE : 0, nullptr);
            cl_kernel kernel = clCreateKernel(program, "null_1", nullptr);
            device_time += launch({job.mode, 0, 1000}, 2000, queue, kernel); // warm-up
            for (++ready; ready < thread_count;) {
                std::this_thread::yield();
            }
            const std::uint64_t start = clgauge::detail::steady_ns();
            device_time += launch(job, job.launches, queue, kernel);
            spent += clgauge::detail::steady_ns() - start;
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    std::printf("%.3f %lu %lu\n", static_cast<double>(spent) / static_cast<double>(thread_count * job.launches),
                peak_kib(), device_time.load());
}
