// Makes the device, context and queue behind <clgauge/opencl.hpp>.
#include "device/device_choice.hpp"
#include "opencl/devices.hpp"
#include "opencl/errors.hpp"
#include "opencl/info.hpp"

#include <clgauge/detail/default_device.hpp>
#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>
#include <mutex>

// Hooked functions are called by their own names here, so that they are recorded as the user's calls are.
namespace clgauge::detail {
namespace {

struct Defaults {
    std::recursive_mutex mutex;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
};

Defaults& defaults() {
    static auto* const instance = new Defaults; // Releasing these at exit would call a driver that may be gone.
    return *instance;
}

cl_device_id find_device(const std::string& wanted) {
    const std::size_t index = choose_device(list_devices(), wanted);
    return all_devices().at(index);
}

} // namespace

void set_default_device(const std::string& wanted) {
    if (wanted.empty()) {
        return;
    }
    const std::lock_guard guard{defaults().mutex};
    cl_device_id device = find_device(wanted);
    if (defaults().device != nullptr && defaults().device != device) {
        throw Error{"--device comes too late: the program used clgauge::opencl before its flags were read. Move that "
                    "into a case."};
    }
    defaults().device = device;
}

cl_device_id default_device() {
    const std::lock_guard guard{defaults().mutex};
    if (defaults().device == nullptr) {
        defaults().device = find_device({});
    }
    return defaults().device;
}

cl_context default_context() {
    const std::lock_guard guard{defaults().mutex};
    if (defaults().context == nullptr) {
        cl_device_id device = default_device();
        cl_int code = CL_SUCCESS;
        defaults().context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
        check(code, "create a context");
    }
    return defaults().context;
}

cl_command_queue default_queue() {
    const std::lock_guard guard{defaults().mutex};
    if (defaults().queue == nullptr) {
        cl_int code = CL_SUCCESS;
        defaults().queue = clCreateCommandQueue(default_context(), default_device(), 0, &code);
        check(code, "create a queue");
    }
    return defaults().queue;
}

cl_program build_program(const std::string& source, const std::string& options) {
    const char* text = source.c_str();
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(default_context(), 1, &text, nullptr, &code);
    check(code, "create a program");
    cl_device_id device = default_device();
    code = clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
    if (code != CL_SUCCESS) {
        std::string log = text_info(real_cl.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
        log.erase(log.find_last_not_of(" \n") + 1);
        clReleaseProgram(program);
        throw Error{fmt::format("cannot build the program: {}\n{}", error_name(code), log)};
    }
    return program;
}

cl_kernel create_kernel(cl_program program, const std::string& name) {
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name.c_str(), &code);
    if (code == CL_INVALID_KERNEL_NAME) {
        std::vector<std::string> names{""};
        for (const char letter : text_info(real_cl.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES)) {
            letter == ';' ? static_cast<void>(names.emplace_back()) : names.back().push_back(letter);
        }
        throw Error{
            fmt::format("the program has no kernel '{}'.{}", name, names[0].empty() ? "" : did_you_mean(name, names))};
    }
    check(code, fmt::format("create the kernel '{}'", name));
    return kernel;
}

} // namespace clgauge::detail
