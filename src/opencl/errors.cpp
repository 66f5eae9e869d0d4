// Holds the names of OpenCL's error codes, and the messages for what could not be measured.
#include "opencl/errors.hpp"

#include "opencl/api.hpp"
#include "os/libraries.hpp"

#include <clgauge/error.hpp>

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

#define CLGAUGE_CODE(name) std::pair<int, const char*>(name, #name)
constexpr std::array error_names{CLGAUGE_CODE(CL_DEVICE_NOT_FOUND),
                                 CLGAUGE_CODE(CL_DEVICE_NOT_AVAILABLE),
                                 CLGAUGE_CODE(CL_COMPILER_NOT_AVAILABLE),
                                 CLGAUGE_CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                 CLGAUGE_CODE(CL_OUT_OF_RESOURCES),
                                 CLGAUGE_CODE(CL_OUT_OF_HOST_MEMORY),
                                 CLGAUGE_CODE(CL_PROFILING_INFO_NOT_AVAILABLE),
                                 CLGAUGE_CODE(CL_MEM_COPY_OVERLAP),
                                 CLGAUGE_CODE(CL_IMAGE_FORMAT_MISMATCH),
                                 CLGAUGE_CODE(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                 CLGAUGE_CODE(CL_BUILD_PROGRAM_FAILURE),
                                 CLGAUGE_CODE(CL_MAP_FAILURE),
                                 CLGAUGE_CODE(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                 CLGAUGE_CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                 CLGAUGE_CODE(CL_COMPILE_PROGRAM_FAILURE),
                                 CLGAUGE_CODE(CL_LINKER_NOT_AVAILABLE),
                                 CLGAUGE_CODE(CL_LINK_PROGRAM_FAILURE),
                                 CLGAUGE_CODE(CL_DEVICE_PARTITION_FAILED),
                                 CLGAUGE_CODE(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
                                 CLGAUGE_CODE(CL_INVALID_VALUE),
                                 CLGAUGE_CODE(CL_INVALID_DEVICE_TYPE),
                                 CLGAUGE_CODE(CL_INVALID_PLATFORM),
                                 CLGAUGE_CODE(CL_INVALID_DEVICE),
                                 CLGAUGE_CODE(CL_INVALID_CONTEXT),
                                 CLGAUGE_CODE(CL_INVALID_QUEUE_PROPERTIES),
                                 CLGAUGE_CODE(CL_INVALID_COMMAND_QUEUE),
                                 CLGAUGE_CODE(CL_INVALID_HOST_PTR),
                                 CLGAUGE_CODE(CL_INVALID_MEM_OBJECT),
                                 CLGAUGE_CODE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                 CLGAUGE_CODE(CL_INVALID_IMAGE_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_SAMPLER),
                                 CLGAUGE_CODE(CL_INVALID_BINARY),
                                 CLGAUGE_CODE(CL_INVALID_BUILD_OPTIONS),
                                 CLGAUGE_CODE(CL_INVALID_PROGRAM),
                                 CLGAUGE_CODE(CL_INVALID_PROGRAM_EXECUTABLE),
                                 CLGAUGE_CODE(CL_INVALID_KERNEL_NAME),
                                 CLGAUGE_CODE(CL_INVALID_KERNEL_DEFINITION),
                                 CLGAUGE_CODE(CL_INVALID_KERNEL),
                                 CLGAUGE_CODE(CL_INVALID_ARG_INDEX),
                                 CLGAUGE_CODE(CL_INVALID_ARG_VALUE),
                                 CLGAUGE_CODE(CL_INVALID_ARG_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_KERNEL_ARGS),
                                 CLGAUGE_CODE(CL_INVALID_WORK_DIMENSION),
                                 CLGAUGE_CODE(CL_INVALID_WORK_GROUP_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_WORK_ITEM_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_GLOBAL_OFFSET),
                                 CLGAUGE_CODE(CL_INVALID_EVENT_WAIT_LIST),
                                 CLGAUGE_CODE(CL_INVALID_EVENT),
                                 CLGAUGE_CODE(CL_INVALID_OPERATION),
                                 CLGAUGE_CODE(CL_INVALID_GL_OBJECT),
                                 CLGAUGE_CODE(CL_INVALID_BUFFER_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_MIP_LEVEL),
                                 CLGAUGE_CODE(CL_INVALID_GLOBAL_WORK_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_PROPERTY),
                                 CLGAUGE_CODE(CL_INVALID_IMAGE_DESCRIPTOR),
                                 CLGAUGE_CODE(CL_INVALID_COMPILER_OPTIONS),
                                 CLGAUGE_CODE(CL_INVALID_LINKER_OPTIONS),
                                 CLGAUGE_CODE(CL_INVALID_DEVICE_PARTITION_COUNT),
                                 CLGAUGE_CODE(CL_INVALID_PIPE_SIZE),
                                 CLGAUGE_CODE(CL_INVALID_DEVICE_QUEUE),
                                 CLGAUGE_CODE(CL_INVALID_SPEC_ID),
                                 CLGAUGE_CODE(CL_MAX_SIZE_RESTRICTION_EXCEEDED)};
#undef CLGAUGE_CODE

} // namespace

std::string error_name(std::int32_t code) {
    for (const auto& [known, name] : error_names) {
        if (known == code) {
            return fmt::format("{} ({})", name, code);
        }
    }
    return fmt::format("error {}", code);
}

void check(std::int32_t code, const std::string& action) {
    if (code != 0) {
        throw Error{fmt::format("cannot {}: {}", action, error_name(code))};
    }
}

std::string describe(const ledger::Rejections& rejections) {
    const std::string_view kernel = rejections.kernel.data();
    return fmt::format("the driver rejected {}{} with {}{}{}", function_names[index_of(rejections.function)],
                       kernel.empty() ? "" : fmt::format(" of '{}'", kernel), error_name(rejections.code),
                       rejections.count > 1 ? fmt::format(", and {} more after it", rejections.count - 1) : "",
                       rejections.argument.code != 0
                           ? fmt::format(". clSetKernelArg had failed for its argument {} with {}.",
                                         rejections.argument.index, error_name(rejections.argument.code))
                           : "");
}

std::vector<std::string> describe_blind_spots(std::uint32_t spots) {
    using namespace ledger::blind_spot;
    std::vector<std::string> texts;
    const auto note = [&](std::uint32_t spot, const char* text) {
        if ((spots & spot) != 0) {
            texts.emplace_back(text);
        }
    };
    note(second_library, "the program opened a second OpenCL library, or a library with RTLD_DEEPBIND, and calls "
                         "through that one are not measured");
    note(hooks_bypassed,
         "the program has OpenCL functions of its own, and calls that they do not pass on are not measured");
    note(extension_commands,
         "the program looked up more clEnqueue functions than can be watched, and their commands are not timed");
    note(no_journal, "there was no room to record regions, frames or a timeline. Raise 'ulimit -v', '-f' or '-n'.");
    return texts;
}

std::string describe(Fault fault) {
    switch (fault) {
    case Fault::unfinished:
        return "the command had not been seen to finish when measuring ended";
    case Fault::aborted:
        return "the command was aborted";
    case Fault::unavailable:
        return "the driver gave no profiling stamps";
    case Fault::zero_stamp:
        return "the driver gave a stamp of 0";
    case Fault::backwards:
        return "the driver gave an end before the start";
    case Fault::too_long:
        return "the driver's stamps span more time than passed between enqueuing and the end, so its timer is wrong";
    case Fault::wrong_rate:
        return "a device's timer runs at under half or over twice the host's rate, so its stamps are no nanoseconds";
    case Fault::shared_stamps:
        return "the driver gave several commands of an in-order queue the same stamps, so only their sum is known";
    case Fault::zero_length:
        return "the driver gave an end equal to the start: the kernel is shorter than the timer's tick, or the driver "
               "needs an update";
    case Fault::profiling_refused:
        return "the device refused a profiling queue";
    case Fault::queue_too_old:
        return was_opened_late() ? "the queue was made before clgauge was imported; import clgauge first, or make the "
                                   "queue with CL_QUEUE_PROFILING_ENABLE"
                                 : "the queue was made before clgauge could switch profiling on; make it later, or "
                                   "with CL_QUEUE_PROFILING_ENABLE";
    case Fault::no_event:
        return "the driver gave no event";
    case Fault::too_many_in_flight:
        return fmt::format("the queue already had {} unfinished commands, which is the most that are timed",
                           limits::in_flight);
    }
    return {};
}

} // namespace clgauge::detail
