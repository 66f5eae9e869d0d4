#include "cli/devices.hpp"

#include "device/calibration_parts.hpp"
#include "device/calibration_store.hpp"
#include "device/device_choice.hpp"
#include "framework/listings.hpp"
#include "os/child_process.hpp"
#include "os/input_file.hpp"
#include "os/mapping.hpp"
#include "os/output_file.hpp"
#include "os/temporary_folder.hpp"
#include "os/this_process.hpp"
#include "report/grid.hpp"
#include "results/json.hpp"
#include "results/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <thread>

namespace clgauge::detail {
namespace {

/// Holds the path of the file that the child is to write, whose name is the id of the device, a dot and the part.
constexpr const char* calibration_variable = "CLGAUGE_DETAIL_CALIBRATION";

int calibrate_for_parent(const std::filesystem::path& answer) {
    std::string problem = "the device is not among those that clgauge can open";
    for (const DeviceDescription& device : list_devices()) {
        try {
            if (calibration_id(device) == answer.stem()) {
                for_each_calibration_part([&](auto empty) {
                    using Part = CalibrationPart<decltype(empty)>;
                    if (answer.extension() == std::string{"."} + Part::name) {
                        OutputFile{answer}.replace(calibration_json(Part::measure(device)));
                    }
                });
                return exit_code::ok;
            }
        } catch (const Error& error) {
            problem = error.what();
        }
    }
    OutputFile{answer}.replace(problem);
    return exit_code::failed;
}

std::string indented_lines(const Grid& grid) {
    return fmt::format("  {}\n", fmt::join(grid.lines(takes_colour(Stream::out)), "\n  "));
}

std::string calibration_table(const Calibration& found) {
    Grid grid{{{"", Grid::Align::left}, {"short kernels"}, {"long kernels"}}};
    grid.add({"an untimed launch", time_text(found.launch)});
    grid.add({"added by our event", time_text(found.host_bound.added), time_text(found.device_bound.added)});
    grid.add(
        {"added to the program's event", time_text(found.host_bound.flagged), time_text(found.device_bound.flagged)});
    grid.add(
        {"added by a profiling queue alone", time_text(found.host_bound.bare), time_text(found.device_bound.bare)});
    grid.add({"reading an event", time_text(found.reading)});
    grid.add({"an empty kernel's event time", time_text(found.empty_event)});
    grid.add({"an event's time over the kernel's", "", time_text(found.lengthening)});
    if (found.tick != 0) {
        grid.add({"the timer's step", time_text(found.tick)});
    }
    return indented_lines(grid);
}

std::string calibration_table(const TransferCosts& found) {
    const auto& [write, read, wait, timed_wait] = found;
    Grid grid{{{"", Grid::Align::left}, {"to the device"}, {"to the host"}}};
    grid.add({"pageable memory", rate_text(write.pageable_rate, "B"), rate_text(read.pageable_rate, "B")});
    grid.add({"pinned memory", rate_text(write.pinned_rate, "B"), rate_text(read.pinned_rate, "B")});
    grid.add({"a small transfer that blocks", time_text(write.blocking), time_text(read.blocking)});
    grid.add({"a small transfer that does not", time_text(write.queued), time_text(read.queued)});
    return fmt::format("{}  a wait after a launch: {}, and {} more with our event\n", indented_lines(grid),
                       amount_text(std::round(wait)), amount_text(std::round(timed_wait)));
}

std::string calibration_table(const PeakBandwidth& found) {
    return fmt::format("  peak bandwidth: {}\n", rate_text(found.bytes_per_second, "B"));
}

std::string calibration_table(const PeakArithmetic& found) {
    return fmt::format("  peak arithmetic, in floats: {}\n", flop_rate_text(found.flops_per_second));
}

int calibrate_devices(const Options& options) {
    const bool wants_json = options.write.log_format == Format::json;
    if (options.write.log_format == Format::csv) {
        throw Error{"--calibrate has no CSV. Use --log-format=json."};
    }
    const std::vector<DeviceDescription> devices = list_devices();
    choose_device(devices, {}); // If there is no device, this throws an error that says what to install.
    std::vector<std::string> shown;
    bool has_any = false;
    for (const DeviceDescription& device : devices) {
        std::string text;
        for_each_calibration_part([&](auto empty) {
            using Part = CalibrationPart<decltype(empty)>;
            try {
                const auto found = Part::measure(device);
                cache_calibration(device, Part::name, calibration_json(found));
                has_any = true;
                text += wants_json ? fmt::format(R"(, "{}": {})", Part::name, calibration_json(found))
                                   : calibration_table(found);
            } catch (const Error& error) {
                const std::string label = std::is_same_v<decltype(empty), Calibration>
                                              ? "unmeasured"
                                              : fmt::format("{}{}unmeasured", Part::name, wants_json ? '_' : ' ');
                text += wants_json ? fmt::format(R"(, "{}": {})", label, json_string(error.what()))
                                   : fmt::format("  {}: {}\n", label, printable(error.what()));
            }
        });
        shown.push_back(wants_json ? fmt::format(R"(  {{"name": {}{}}})", json_string(device.name), text)
                                   : printable(device.name) + "\n" + text);
    }
    if (options.write.log_format != Format::none) {
        print(Stream::out, wants_json ? fmt::format("[\n{}\n]\n", fmt::join(shown, ",\n"))
                                      : fmt::format("{}", fmt::join(shown, "\n")));
    }
    return has_any ? exit_code::ok : exit_code::failed;
}

} // namespace

int list_or_calibrate_devices(const Options& options) {
    if (const std::optional<std::string> answer = environment_variable(calibration_variable)) {
        return calibrate_for_parent(*answer);
    }
    return options.calibrates ? calibrate_devices(options) : (print_devices(options), exit_code::ok);
}

std::string calibrate_in_child(const DeviceDescription& device, const char* part) {
    using namespace std::chrono_literals;
    const TemporaryFolder folder;
    const std::string answer = folder.path() + "/" + calibration_id(device) + "." + part;
    const Descriptor chatter = memory_file(0);
    ChildProcess::Launch launch{own_executable(), {"clgauge", "devices"}, {{calibration_variable, answer}}};
    launch.output = chatter.number();
    ChildProcess child{launch};
    for (const std::uint64_t deadline = steady_ns_after(60s); !child.ending(); std::this_thread::sleep_for(2ms)) {
        if (steady_ns() > deadline) {
            throw Error{"that took over a minute"};
        }
    }
    if (!std::filesystem::exists(answer)) {
        throw Error{"the process that tried " + child.ending()->describe()};
    }
    std::string text = read_file(answer, 1 << 16);
    if (!child.ending()->is_clean()) {
        throw Error{text};
    }
    return text;
}

} // namespace clgauge::detail
