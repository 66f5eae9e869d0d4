// A context with queues and kernels through the C API, and a Profiler around it.
#pragma once

#include "driver/counters.hpp"
#include "opencl/api.hpp"
#include "support/catch.hpp"

#include <clgauge/clgauge.hpp>

#include <array>

/// Releases what it made when it ends.
class Rig {
public:
    explicit Rig(const clgauge::Settings& settings = {}) {
        profiler.add(std::make_unique<clgauge::OpenCLClock>(settings));
        REQUIRE(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
        REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 3, devices.data(), nullptr) == CL_SUCCESS);
        context = clCreateContext(nullptr, 1, devices.data(), nullptr, nullptr, nullptr);
        queue = new_queue();
    }

    ~Rig() {
        std::for_each(clean_ups_.rbegin(), clean_ups_.rend(), [](const auto& clean_up) { clean_up(); });
        clReleaseContext(context);
    }

    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    template <typename Handle>
    Handle keep(Handle handle, cl_int (*release)(Handle)) {
        REQUIRE(handle != nullptr);
        clean_ups_.emplace_back([=] { release(handle); });
        return handle;
    }

    cl_command_queue new_queue(cl_command_queue_properties flags = 0, std::size_t device = 0) {
        return keep(clCreateCommandQueue(context, devices.at(device), flags, nullptr), clReleaseCommandQueue);
    }

    cl_program program(const char* source = "", const char* options = "") {
        cl_program built = keep(clCreateProgramWithSource(context, 1, &source, nullptr, nullptr), clReleaseProgram);
        REQUIRE(clBuildProgram(built, 0, nullptr, options, nullptr, nullptr) == CL_SUCCESS);
        return built;
    }

    cl_kernel kernel(const char* name, const char* source = "", const char* options = "") {
        return keep(clCreateKernel(program(source, options), name, nullptr), clReleaseKernel);
    }

    cl_mem buffer(std::size_t size) {
        return keep(clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr), clReleaseMemObject);
    }

    /// On the test driver it takes `extra` ns longer.
    cl_int launch(cl_kernel launched, std::size_t extra = 0, cl_command_queue on = nullptr, std::size_t size = 1,
                  cl_event* event = nullptr) const {
        return clEnqueueNDRangeKernel(on != nullptr ? on : queue, launched, 1, &extra, &size, nullptr, 0, nullptr,
                                      event);
    }

    clgauge::MeasurementsMap measure(clgauge::detail::FunctionRef body, std::uint64_t iterations = 1) {
        profiler.test_start();
        profiler.repeat(
            iterations, [] {}, body);
        profiler.test_stop();
        return profiler.measurements();
    }

    std::int64_t count(test_driver::Counter counter) const {
        std::int64_t value = -1;
        REQUIRE(clGetPlatformInfo(platform, counter, sizeof value, &value, nullptr) == CL_SUCCESS);
        return value;
    }

    clgauge::Profiler profiler{clgauge::opencl::wait_for_queues};
    cl_platform_id platform = nullptr;
    std::array<cl_device_id, 3> devices{};
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;

private:
    std::vector<std::function<void()>> clean_ups_;
};

using Integers = std::vector<std::uint64_t>;

inline Integers raw(const clgauge::MeasurementsMap& map, const std::string& key) {
    Integers samples;
    for (const clgauge::Number sample : map.at(key).raw()) {
        REQUIRE(sample.is_integer());
        samples.push_back(sample.as<std::uint64_t>());
    }
    return samples;
}

inline bool has_note(const clgauge::MeasurementsMap& map, const std::string& part) {
    return std::any_of(map.notes().begin(), map.notes().end(),
                       [&](const std::string& note) { return contains(note, part); });
}
