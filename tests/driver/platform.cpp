// The test driver's platform, devices, contexts, programs and kernels.
#include "objects.hpp"

#include <cstdlib>

using namespace test_driver;

namespace {

_cl_platform_id platform;
std::array<_cl_device_id, 3> devices;
std::atomic<bool> has_shut_down{false};

#ifdef TEST_DRIVER_XRT
constexpr const char* version = "OpenCL 1.0";
constexpr cl_bool has_compiler = CL_FALSE;
#else
constexpr const char* version = "OpenCL 3.0 test";
constexpr cl_bool has_compiler = CL_TRUE;
#endif

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    [[maybe_unused]] static const int registered = std::atexit([] { has_shut_down = true; });
    if (platforms != nullptr && room > 0) {
        *platforms = &platform;
    }
    if (count != nullptr) {
        *count = 1;
    }
    return CL_SUCCESS;
}

/// A calibration is kept by the driver's version, so that has to tell the costs apart.
std::string costs_as_text() {
    std::string text;
    for (const char* const name : {"TEST_LAUNCH_NS", "TEST_EVENT_NS", "TEST_PROFILE_NS"}) {
        text += setting(name).empty() ? "" : std::string{" "} + name + "=" + setting(name);
    }
    return text;
}

bool is_intel() {
    static const bool imitates = !setting("TEST_INTEL").empty();
    return imitates;
}

cl_program new_program(std::string binary, bool from_source, cl_int* error) {
    auto* const program = new _cl_program;
    program->binary = std::move(binary);
    program->from_source = from_source;
    return created(program, error);
}

} // namespace

std::atomic<std::int64_t>& test_driver::counter(Counter name) {
    static std::array<std::atomic<std::int64_t>, counter_end - live_events> counters{};
    return counters[name - live_events];
}

std::string test_driver::setting(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

void test_driver::require_running() {
    if (has_shut_down.load(std::memory_order_relaxed)) {
        std::abort();
    }
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    return list_platforms(room, platforms, count);
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    if (name >= live_events && name < counter_end) {
        return answer(counter(static_cast<Counter>(name)).load());
    }
    if (name == CL_PLATFORM_NAME && !setting("TEST_PLATFORM").empty()) {
        return answer.text(setting("TEST_PLATFORM"));
    }
    return answer.text(name == CL_PLATFORM_VERSION          ? version
                       : name == CL_PLATFORM_EXTENSIONS     ? "cl_khr_icd"
                       : name == CL_PLATFORM_ICD_SUFFIX_KHR ? "TEST"
                                                            : "Test Platform");
}

void* clGetExtensionFunctionAddress(const char* name) {
    const std::string wanted = name;
    return wanted == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(&list_platforms)
           : wanted == "clGetPlatformInfo"    ? reinterpret_cast<void*>(&clGetPlatformInfo)
           : wanted == "clSetFaultsTEST"      ? reinterpret_cast<void*>(&set_faults)
                                              : extension_function(wanted);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char* name) {
    return clGetExtensionFunctionAddress(name);
}

cl_int clGetDeviceIDs(cl_platform_id, cl_device_type type, cl_uint room, cl_device_id* found, cl_uint* count) {
    if ((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) == 0) {
        return CL_DEVICE_NOT_FOUND;
    }
    for (cl_uint i = 0; found != nullptr && i < room && i < devices.size(); ++i) {
        found[i] = &devices[i];
    }
    if (count != nullptr) {
        *count = devices.size();
    }
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    switch (name) {
    case CL_DEVICE_NAME:
        return answer.text(device == &devices[2] ? "Stubborn Device" : "Test Device");
    case CL_DEVICE_VENDOR:
        return answer.text("Test Vendor");
    case CL_DEVICE_VERSION:
        return answer.text(version);
    case CL_DRIVER_VERSION:
        return answer.text("1.2.3" + costs_as_text());
    case CL_DEVICE_PARENT_DEVICE:
        return answer(cl_device_id{nullptr});
    case CL_DEVICE_VENDOR_ID:
        return answer(cl_uint{is_intel() ? 0x8086U : 1U});
    case 0x4254: // CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL
        return answer(cl_uint{8});
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer(cl_uint{is_intel() ? 96U : 1U});
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer(cl_uint{1});
    case CL_DEVICE_EXTENSIONS:
        return answer.text(device == devices.data() ? "cl_khr_pci_bus_info cl_khr_device_uuid" : "");
    case CL_DEVICE_PCI_BUS_INFO_KHR:
        return answer(std::array<cl_uint, 4>{0, 3, 0, 0});
    case CL_DEVICE_UUID_KHR:
        return answer(std::array<cl_uchar, 16>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
    case CL_DEVICE_TYPE:
        return answer(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_PLATFORM:
        return answer(&platform);
    case CL_DEVICE_COMPILER_AVAILABLE:
        return answer(has_compiler);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return answer(size_t{1000});
    case CL_DEVICE_QUEUE_PROPERTIES:
        return answer(cl_command_queue_properties{device == &devices[2] ? 0U : CL_QUEUE_PROFILING_ENABLE});
    default:
        return CL_INVALID_VALUE;
    }
}

#ifndef TEST_DRIVER_XRT
cl_int clGetDeviceAndHostTimer(cl_device_id, cl_ulong*, cl_ulong*) {
    return CL_INVALID_OPERATION; // as on the H100 and PoCL
}
#endif

cl_int clRetainDevice(cl_device_id) {
    return CL_SUCCESS;
}

cl_int clReleaseDevice(cl_device_id) {
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties*, cl_uint, const cl_device_id* chosen,
                           void(CL_CALLBACK*)(const char*, const void*, size_t, void*), void*, cl_int* error) {
    auto* const context = new _cl_context;
    context->device = chosen[0];
    return created(context, error);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    return name == CL_CONTEXT_DEVICES           ? answer(context->device)
           : name == CL_CONTEXT_NUM_DEVICES     ? answer(cl_uint{1})
           : name == CL_CONTEXT_REFERENCE_COUNT ? answer(context->references.load())
                                                : CL_INVALID_VALUE;
}

cl_int clRetainContext(cl_context context) {
    return retained(context) != nullptr ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clReleaseContext(cl_context context) {
    return release(context);
}

cl_program clCreateProgramWithSource(cl_context, cl_uint, const char** parts, const size_t*, cl_int* error) {
    return new_program(std::string{"binary of "} + parts[0], true, error);
}

cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id*, const size_t* sizes,
                                     const unsigned char** binaries, cl_int*, cl_int* error) {
    return new_program({binaries[0], binaries[0] + sizes[0]}, false, error);
}

cl_int clBuildProgram(cl_program program, cl_uint, const cl_device_id*, const char*,
                      void(CL_CALLBACK*)(cl_program, void*), void*) {
    return program->from_source && has_compiler == CL_FALSE ? CL_COMPILER_NOT_AVAILABLE : CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    if (name == CL_PROGRAM_BINARIES) {
        program->binary.copy(*static_cast<char**>(value), program->binary.size());
        return CL_SUCCESS;
    }
    return name == CL_PROGRAM_NUM_DEVICES    ? answer(cl_uint{1})
           : name == CL_PROGRAM_BINARY_SIZES ? answer(program->binary.size())
                                             : CL_INVALID_VALUE;
}

cl_int clRetainProgram(cl_program program) {
    return retained(program) != nullptr ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int clReleaseProgram(cl_program program) {
    return release(program);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
    auto* const kernel = new _cl_kernel;
    kernel->name = name;
    kernel->program = retained(program);
    kernel->duration = std::strtoull(name + (kernel->name.rfind('_') + 1), nullptr, 10);
    kernel->duration = kernel->name == "clgauge_spin" ? empty_kernel_ns : kernel->duration;
    // An item reads 64 bytes or copies 32, which makes 8 and 4 GB/s.
    kernel->ns_per_item = kernel->name == "clgauge_read" || kernel->name == "clgauge_copy" ? 8 : 0;
    for (std::size_t i = 0; i < behaviour_names.size(); ++i) {
        if (kernel->name.find(behaviour_names[i]) != std::string::npos) {
            kernel->behaviour = static_cast<Behaviour>(i);
        }
    }
    return created(kernel, error);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (kernel != nullptr && value == nullptr) {
        kernel->local_argument = size;
    } else if (kernel != nullptr && index == 1 && kernel->name.rfind("clgauge_multiply", 0) == 0) {
        kernel->ns_per_item = cl_ulong{16} * *static_cast<const cl_uint*>(value); // 256 operations a step: 16 GFLOP/s
    }
    return CL_SUCCESS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    return name == CL_KERNEL_FUNCTION_NAME     ? answer.text(kernel->name)
           : name == CL_KERNEL_PROGRAM         ? answer(kernel->program)
           : name == CL_KERNEL_REFERENCE_COUNT ? answer(kernel->references.load())
                                               : CL_INVALID_VALUE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id, cl_kernel_work_group_info name, size_t room,
                                void* value, size_t* size) {
    const Answer answer{room, value, size};
    return name == CL_KERNEL_WORK_GROUP_SIZE                      ? answer(size_t{256})
           : name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE ? answer(size_t{16})
           : name == CL_KERNEL_PRIVATE_MEM_SIZE                   ? answer(cl_ulong{48})
           : name == CL_KERNEL_LOCAL_MEM_SIZE                     ? answer(kernel->local_argument)
           : name == 0x425B ? answer(cl_uint{128})  // CL_KERNEL_REGISTER_COUNT_INTEL
           : name == 0x4109 ? answer(cl_ulong{512}) // CL_KERNEL_SPILL_MEM_SIZE_INTEL
                            : CL_INVALID_VALUE;
}

cl_int clRetainKernel(cl_kernel kernel) {
    return retained(kernel) != nullptr ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return release(kernel);
}
