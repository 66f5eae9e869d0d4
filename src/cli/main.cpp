// The tool `clgauge`.
#include "cli/rails.hpp"
#include "cli/run.hpp"
#include "framework/flags.hpp"
#include "framework/listings.hpp"

#include <fmt/core.h>

namespace clgauge::detail {
namespace {

constexpr const char* usage = R"(clgauge tells where an OpenCL program's time and energy go.

  clgauge run [flags] -- program arguments   Measure a program as it is
  clgauge devices                            List the OpenCL devices
  clgauge rails                              List the power rails
  clgauge --version

Each command takes --help.
)";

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
    if (command == "run") {
        const Options options = parse_flags(Front::run, arguments);
        return print_listing(options) ? exit_code::ok : run_program(options);
    }
    if (command == "rails") {
        const Options options = parse_flags(Front::rails, arguments);
        if (!print_listing(options)) {
            list_rails(options);
        }
        return exit_code::ok;
    }
    if (command == "devices") {
        Options options = parse_flags(Front::devices, arguments);
        options.list_devices = true;
        print_listing(options);
        return exit_code::ok;
    }
    throw Error{fmt::format("unknown command '{}'.{} See --help.", command,
                            did_you_mean(command, {"run", "devices", "rails"}))};
}

} // namespace
} // namespace clgauge::detail

int main(int argc, char** argv) {
    using namespace clgauge::detail;
    try {
        return dispatch({argv, argv + argc});
    } catch (const std::exception& error) {
        print_error(error.what());
        return exit_code::bad_usage;
    }
}
