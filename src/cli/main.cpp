// Defines the main of the `clgauge` tool, which dispatches to its commands.
#include "cli/ab.hpp"
#include "cli/advise/advise.hpp"
#include "cli/compare.hpp"
#include "cli/devices.hpp"
#include "cli/rails.hpp"
#include "cli/report.hpp"
#include "cli/run.hpp"
#include "cli/source_lines.hpp"
#include "cli/tune.hpp"
#include "framework/listings.hpp"
#include "options/flags.hpp"
#include "os/signals.hpp"

#include <fmt/format.h>
#include <malloc.h>

namespace clgauge::detail {
namespace {

constexpr const char* usage = R"(clgauge tells where an OpenCL program's time and energy go.

  clgauge run [flags] -- program arguments   Measure a program as it is
  clgauge advise [flags] -- program ...      Say what to change, at which lines, and what that will save
  clgauge ab [flags] -- old --vs new         Run two builds in turn, and say whether the new one is slower
  clgauge compare OLD NEW                    The same for stored results
  clgauge report FILE                        Turn stored results into another format
  clgauge merge FILE...                      Join the results of shards
  clgauge tune [flags] -- command {x}        Search for the best values in a command's arguments
  clgauge devices                            List the OpenCL devices, or calibrate them
  clgauge rails                              List the power rails
  clgauge --version

Each command takes --help.
)";

struct Subcommand {
    const char* name;
    ProgramKind program_kind;
    int (*run)(const Options& options);
};

constexpr std::array<Subcommand, 9> commands{{
    {"run", ProgramKind::run, run_program},
    {"advise", ProgramKind::advise, advise_on_program},
    {"ab", ProgramKind::ab, run_ab},
    {"compare", ProgramKind::compare, compare_stored},
    {"report", ProgramKind::report, report_stored},
    {"merge", ProgramKind::merge, merge_stored},
    {"tune", ProgramKind::tune, tune_command},
    {"devices", ProgramKind::devices, list_or_calibrate_devices},
    {"rails", ProgramKind::rails, [](const Options& options) { return list_rails(options), exit_code::ok; }},
}};

int dispatch(std::vector<std::string> arguments) {
    const std::string command = arguments.size() > 1 ? arguments[1] : "";
    if (command.empty() || command == "--help" || command == "-h" || command == "help") {
        print(command.empty() ? Stream::error : Stream::out, usage);
        return command.empty() ? exit_code::bad_usage : exit_code::ok;
    }
    if (command == "--version") {
        print(Stream::out, "clgauge " CLGAUGE_VERSION "\n");
        return exit_code::ok;
    }
    arguments.erase(arguments.begin());
    arguments.front() = "clgauge " + command;
    std::vector<std::string> names;
    for (const Subcommand& known : commands) {
        if (command == known.name) {
            const Options options = parse_flags(known.program_kind, arguments);
            return print_listing(options) ? exit_code::ok : known.run(options);
        }
        names.emplace_back(known.name);
    }
    throw Error{fmt::format("unknown command '{}'.{} See --help.", command, did_you_mean(command, names))};
}

} // namespace
} // namespace clgauge::detail

int main(int argc, char** argv) {
    using namespace clgauge::detail;
    mallopt(M_ARENA_MAX, 1); // Each thread would reserve 64 MiB, which under `ulimit -v` a program's journal needs.
    use_debug_information();
    try {
        return dispatch({argv, argv + argc});
    } catch (const std::exception& error) {
        print_error(error.what());
        return exit_code::bad_usage;
    } catch (const Interrupted& interrupted) {
        exit_by_signal(interrupted.signal);
    }
}
