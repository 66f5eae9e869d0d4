// The parent leaves each program in a folder, as N.source or N.binary and N.options, and the child answers with N.log.
#include "cli/advise/compiler_report.hpp"

#include "device/calibration_store.hpp"
#include "diagnose/advice/compiler_log.hpp"
#include "opencl/devices.hpp"
#include "opencl/info.hpp"
#include "os/child_process.hpp"
#include "os/input_file.hpp"
#include "os/output_file.hpp"
#include "os/strings.hpp"
#include "os/temporary_folder.hpp"
#include "os/this_process.hpp"
#include "report/exit_code.hpp"

#include <fmt/format.h>
#include <thread>

namespace clgauge::detail {
namespace {

constexpr const char* report_folder_variable = "CLGAUGE_DETAIL_COMPILER_REPORT";
constexpr std::size_t largest_report_file = 64 << 20;

struct WantedProgram {
    DeviceDescription device;
    const ProgramFacts* facts = nullptr;
    double ns = 0;
};

/// Building takes long, so it is kept for the kernels that take much of the time, or that may spill.
std::vector<std::pair<ProgramKey, WantedProgram>> programs_worth_building(const std::vector<Recording>& processes) {
    constexpr std::size_t most = 3;
    std::map<ProgramKey, WantedProgram> wanted;
    for (const Recording& process : processes) {
        if (process.activity == nullptr) {
            continue;
        }
        const double all = process.activity->device_time();
        const auto& programs = process.activity->builds.programs;
        for (const auto& [key, group] : process.activity->groups) {
            const Variant& kernel = key.first;
            const auto program = programs.find({kernel.program, kernel.options});
            const auto ns = static_cast<double>(group.sum.ns);
            const bool is_long = ns > 20'000 * static_cast<double>(group.sum.calls);
            if (kernel.kind == CommandKind::kernel && starts_with(kernel.device.platform, "NVIDIA") &&
                program != programs.end() && program->second.code != nullptr && is_long &&
                ns >= (kernel.resources.private_bytes > 0U ? 0.02 : 0.2) * all) {
                WantedProgram& entry = wanted[program->first];
                entry = {kernel.device, &program->second, entry.ns + ns};
            }
        }
    }
    std::vector<std::pair<ProgramKey, WantedProgram>> ranked{wanted.begin(), wanted.end()};
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.second.ns > b.second.ns; });
    ranked.resize(std::min(ranked.size(), most));
    return ranked;
}

void complete_resources(Recording& process, const ProgramKey& program, const std::string& log) {
    Activity activity = *process.activity;
    activity.groups.clear();
    for (const auto& [key, group] : process.activity->groups) {
        Variant kernel = key.first;
        if (ProgramKey{kernel.program, kernel.options} == program) {
            add_logged_resources(kernel.resources, log, kernel.name);
        }
        activity.groups.emplace(std::pair{kernel, key.second}, group);
    }
    process.activity = std::make_shared<Activity>(std::move(activity));
}

std::string verbose_log_of(cl_context context, cl_device_id device, const std::string& code, bool is_binary,
                           const std::string& options) {
    const char* text = code.data();
    const auto* bytes = reinterpret_cast<const unsigned char*>(text);
    const std::size_t size = code.size();
    cl_program program = is_binary
                             ? real_cl.clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr)
                             : real_cl.clCreateProgramWithSource(context, 1, &text, &size, nullptr);
    const bool is_built =
        program != nullptr && real_cl.clBuildProgram(program, 1, &device, (options + " -cl-nv-verbose").c_str(),
                                                     nullptr, nullptr) == CL_SUCCESS;
    return is_built ? text_info(real_cl.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG) : "";
}

} // namespace

std::string add_compiler_reports(std::vector<Recording>& processes, Nanoseconds program_time) {
    const auto wanted = programs_worth_building(processes);
    if (wanted.empty()) {
        return "";
    }
    const TemporaryFolder folder;
    const auto file = [&](std::size_t number, const char* kind) {
        return fmt::format("{}/{}.{}", folder.path(), number, kind);
    };
    OutputFile{folder.path() + "/device"}.replace(calibration_id(wanted.front().second.device));
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const ProgramFacts& facts = *wanted[i].second.facts;
        OutputFile{file(i, facts.origin == ProgramOrigin::binary ? "binary" : "source")}.replace(*facts.code);
        OutputFile{file(i, "options")}.replace(wanted[i].first.second);
    }
    const Descriptor chatter = memory_file(0);
    // The log is empty whenever the driver's cache answers.
    ChildProcess::Launch launch{own_executable(),
                                {"clgauge", "advise"},
                                {{report_folder_variable, folder.path()}, {"CUDA_CACHE_DISABLE", "1"}}};
    launch.output = chatter.number();
    ChildProcess child{launch};
    const std::uint64_t deadline = steady_ns_after(std::max<Nanoseconds>(2 * program_time, std::chrono::seconds{5}));
    while (!child.ending() && steady_ns() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
    std::string problem;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const std::string log =
            std::filesystem::exists(file(i, "log")) ? read_file(file(i, "log"), largest_report_file) : "";
        problem = log.empty()
                      ? "some kernels were not checked for spills, as their program could not be built again in time"
                      : problem;
        for (Recording& process : processes) {
            if (process.activity != nullptr) {
                complete_resources(process, wanted[i].first, log);
            }
        }
    }
    return problem;
}

std::optional<int> report_to_parent_if_asked() {
    const std::optional<std::string> folder = environment_variable(report_folder_variable);
    if (!folder) {
        return std::nullopt;
    }
    const auto read = [&](const std::string& name) { return read_file(*folder + "/" + name, largest_report_file); };
    for (cl_device_id device : all_devices()) {
        if (calibration_id(describe_device(device)) != read("device")) {
            continue;
        }
        cl_context context = real_cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        for (int i = 0; context != nullptr && std::filesystem::exists(fmt::format("{}/{}.options", *folder, i)); ++i) {
            const bool is_binary = std::filesystem::exists(fmt::format("{}/{}.binary", *folder, i));
            OutputFile{fmt::format("{}/{}.log", *folder, i)}.replace(
                verbose_log_of(context, device, read(fmt::format("{}.{}", i, is_binary ? "binary" : "source")),
                               is_binary, read(fmt::format("{}.options", i))));
        }
        return exit_code::ok;
    }
    return exit_code::failed;
}

} // namespace clgauge::detail
