// Hooks the functions for programs and kernels, in order to time builds and to tell apart kernels of one name.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/timed_call.hpp"
#include "opencl/included_files.hpp"
#include "opencl/info.hpp"
#include "opencl/stacks.hpp"

using namespace clgauge::detail;

const Anchor anchors::programs;

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

namespace {

KernelCatalog& catalog() {
    return Recorder::instance().kernels;
}

BuildRecorder& build_recorder() {
    return Recorder::instance().builds;
}

std::string_view as_text(const void* bytes, std::size_t size) {
    return {static_cast<const char*>(bytes), size};
}

cl_kernel note_kernel(cl_kernel kernel) {
    if (kernel != nullptr) {
        catalog().kernel_created(kernel);
    }
    return kernel;
}

void note_binaries(cl_program program, const unsigned char* const* binaries) {
    const cl_uint count = info<cl_uint>(real_cl.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES).value_or(0);
    std::vector<std::size_t> sizes(count);
    if (real_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t), sizes.data(),
                                 nullptr) != CL_SUCCESS) {
        return;
    }
    for (cl_uint i = 0; i < count; ++i) {
        if (binaries[i] != nullptr && sizes[i] != 0) {
            catalog().binary_read(program, as_text(binaries[i], sizes[i]));
        }
    }
}

/// Counts a call as building, and notes in `time` when it ran.
template <typename Entry, typename... Arguments>
auto timed_building(ledger::Interval& time, Entry entry, Arguments... arguments) {
    const TimedCall call{Entry::name, Phase::building};
    time.start = steady_ns();
    const auto result = entry(arguments...);
    time.end = steady_ns();
    return result;
}

void note_program(cl_program program, ProgramOrigin origin, ledger::Interval creation, std::string_view code) {
    build_recorder().keep_code(catalog().program_created(program, origin, creation, code), code);
}

/// Returns a hash that two builds share if they have the same code, options, devices and context.
std::uint64_t build_identity(cl_program program, const KnownProgram& known, const std::vector<cl_device_id>& devices) {
    std::uint64_t hash = program_id(known.key);
    for (cl_device_id device : devices) {
        hash = hash_combine(hash, reinterpret_cast<std::uintptr_t>(device));
    }
    cl_context context = info<cl_context>(real_cl.clGetProgramInfo, program, CL_PROGRAM_CONTEXT).value_or(nullptr);
    const std::uint64_t with_context = hash_combine(hash, reinterpret_cast<std::uintptr_t>(context));
    return (hash & ~context_bits_of_build) | (with_context & context_bits_of_build);
}

/// Returns the logs of all the program's devices, one after another.
std::optional<std::string> build_log_of(cl_program program) {
    const std::vector<cl_device_id> devices = program_devices(program);
    if (devices.empty()) {
        return std::nullopt;
    }
    std::string log;
    for (cl_device_id device : devices) {
        log += text_info(real_cl.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    }
    return log;
}

/// Lists the program before the driver sees it, so that its source is there even if the compiler crashes.
KnownProgram build_begins(cl_program program) {
    KnownProgram known = catalog().take_known(program);
    build_recorder().note(known);
    return known;
}

/// A build with a callback may still be running, and a query could wait for it. Or the callback has released the
/// program already.
void build_ends(const KnownProgram& known, cl_program program, ledger::Interval time, cl_int status,
                BuildCallback callback) {
    BuildCall call{time, true, status != CL_SUCCESS};
    catalog().build_ended(call);
    if (build_recorder().is_on() && program != nullptr && status != CL_INVALID_PROGRAM && callback == nullptr) {
        call.kernels = call.has_failed ? "" : text_info(real_cl.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
        call.log = build_recorder().keeps_sources() ? build_log_of(program) : std::nullopt;
    }
    call.stack = intern_current_stack();
    build_recorder().note(known, call);
}

} // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** parts, const size_t* sizes,
                                     cl_int* error) {
    ledger::Interval time{};
    cl_program program = timed_building(time, real_cl.clCreateProgramWithSource, context, count, parts, sizes, error);
    if (program != nullptr) {
        std::string source;
        for (cl_uint i = 0; i < count; ++i) {
            source += sizes != nullptr && sizes[i] != 0 ? as_text(parts[i], sizes[i]) : std::string_view{parts[i]};
        }
        // pyopencl ends each source with a random name, to get past the driver's cache.
        const std::string_view content =
            std::string_view{source}.substr(0, source.rfind("\n\n__constant int pyopencl_defeat_cache_"));
        build_recorder().keep_code(
            catalog().program_created(program, ProgramOrigin::source, time, content, included_names(source)), content);
    }
    return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* error) {
    ledger::Interval time{};
    cl_program program = timed_building(time, real_cl.clCreateProgramWithBinary, context, count, devices, sizes,
                                        binaries, statuses, error);
    if (program != nullptr) {
        note_program(program, ProgramOrigin::binary, time, as_text(binaries[0], sizes[0]));
    }
    return program;
}

cl_program clCreateProgramWithIL(cl_context context, const void* code, size_t size, cl_int* error) {
    ledger::Interval time{};
    cl_program program = timed_building(time, real_cl.clCreateProgramWithIL, context, code, size, error);
    if (program != nullptr) {
        note_program(program, ProgramOrigin::il, time, as_text(code, size));
    }
    return program;
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id* devices,
                                             const char* names, cl_int* error) {
    ledger::Interval time{};
    cl_program program =
        timed_building(time, real_cl.clCreateProgramWithBuiltInKernels, context, count, devices, names, error);
    if (program != nullptr) {
        catalog().program_created(program, ProgramOrigin::built_in, time, "built in");
    }
    return program;
}

// The options are noted first, since the callback may already launch a kernel.
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      BuildCallback callback, void* data) {
    const std::string before = catalog().program_built(program, options);
    const KnownProgram known = build_begins(program);
    ledger::Interval time{};
    cl_int status = CL_SUCCESS;
    {
        TimedCall call{Function::clBuildProgram, Phase::building};
        time.start = steady_ns();
        status = real_cl.clBuildProgram(program, count, devices, options, callback, data);
        time.end = steady_ns();
        if (status == CL_SUCCESS && callback == nullptr && Recorder::instance().wants(wants::origins)) {
            call_notes.marks |= known.origin == ProgramOrigin::source ? call_mark::is_of_source : std::uint8_t{0};
            call.made(build_identity(program, known,
                                     count != 0 ? std::vector(devices, devices + count) : program_devices(program)));
        }
    }
    build_ends(known, program, time, status, callback);
    if (status != CL_SUCCESS) {
        catalog().program_built(program, before.c_str());
    }
    return status;
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint header_count, const cl_program* headers, const char** header_names,
                        BuildCallback callback, void* data) {
    const std::vector<cl_program> included{headers, headers + (headers != nullptr ? header_count : 0)};
    catalog().program_built(program, options, included);
    std::for_each(included.begin(), included.end(), build_begins);
    const KnownProgram known = build_begins(program);
    ledger::Interval time{};
    const cl_int status = timed_building(time, real_cl.clCompileProgram, program, count, devices, options, header_count,
                                         headers, header_names, callback, data);
    build_ends(known, program, time, status, callback);
    return status;
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                         cl_uint part_count, const cl_program* parts, BuildCallback callback, void* data,
                         cl_int* error) {
    cl_int own_status = CL_SUCCESS;
    cl_int* const status = error != nullptr ? error : &own_status;
    ledger::Interval time{};
    cl_program program = timed_building(time, real_cl.clLinkProgram, context, count, devices, options, part_count,
                                        parts, callback, data, status);
    const KnownProgram known =
        catalog().program_linked(program, {parts, parts + (parts != nullptr ? part_count : 0)}, options);
    build_ends(known, program, time, *status, callback); // A failed link may still give a program, for its log.
    return program;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void* value, size_t* size_out) {
    if (name != CL_PROGRAM_BINARIES && name != CL_PROGRAM_BINARY_SIZES) {
        return real_cl.clGetProgramInfo(program, name, room, value, size_out);
    }
    // Some drivers generate the code only now.
    ledger::Interval time{};
    const cl_int status = timed_building(time, real_cl.clGetProgramInfo, program, name, room, value, size_out);
    if (status == CL_SUCCESS) {
        if (name == CL_PROGRAM_BINARIES && value != nullptr) {
            const TimedCall call{std::nullopt, Phase::building};
            note_binaries(program, static_cast<const unsigned char* const*>(value));
        }
        build_recorder().note(catalog().take_known(program), {time});
    }
    return status;
}

// Only the cache of `clgauge advise` needs to hear of these two.
cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void* value, size_t* size_out) {
    return real_cl.clGetKernelInfo(kernel, name, room, value, size_out);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                             void* value, size_t* size_out) {
    return real_cl.clGetProgramBuildInfo(program, device, name, room, value, size_out);
}

cl_int clReleaseProgram(cl_program program) {
    return timed(real_cl.clReleaseProgram, program);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
    return note_kernel(timed(real_cl.clCreateKernel, program, name, error));
}

// It is not timed, since reading the clock would cost more than the call does.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const cl_int status = real_cl.clSetKernelArg(kernel, index, size, value);
    if (status != CL_SUCCESS) {
        Recorder::instance().argument_refused(kernel, {index, status});
    }
    return status;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* error) {
    return note_kernel(timed(real_cl.clCloneKernel, original, error));
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_out) {
    cl_uint own_count = 0;
    cl_uint* const count = count_out != nullptr || kernels == nullptr ? count_out : &own_count;
    const cl_int status = timed(real_cl.clCreateKernelsInProgram, program, room, kernels, count);
    if (status == CL_SUCCESS && kernels != nullptr) {
        std::for_each(kernels, kernels + std::min(room, *count), note_kernel);
    }
    return status;
}
