// Defines the flags of doublevadd.
#include "options.hpp"

#include "../command_line.hpp"

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    Options options;
    CLI::App app{"A control loop. While it runs, type cpu, opencl, auto or quit.", "doublevadd"};
    app.option_defaults()->always_capture_default();
    app.add_option("--count", options.count, "Iterations")->check(CLI::Range(1, 1'000'000));
    app.add_option("--period-ms", options.period_ms, "From one iteration to the next")->check(CLI::Range(0, 60000));
    app.add_option("--size", options.size, "Integers in a vector, and passes over it")->check(CLI::Range(1, 65536));
    app.add_option("--use", options.use, "The version to begin with")->check(CLI::IsMember({"cpu", "opencl", "auto"}));
    app.add_option("--at", options.script, "An iteration, and a command as if typed before it")->default_str("");
    app.add_option("--pick-by", options.pick_by, "What auto saves")->check(CLI::IsMember({"time", "energy"}));
    app.add_option("--stint", options.stint, "Iterations in one measurement")->check(CLI::Range(1, 10000));
    app.add_option("--retry", options.retry, "Stints until auto tries all again")->check(CLI::Range(1, 10000));
    app.add_option("--meter", options.meters, "A rail for --pick-by=energy, as in --rails")->default_str("");
    app.add_option("--meter-file", options.meter_files, "The same, as in --rail-file")->default_str("");
    app.add_flag("--simulate", options.simulate, "Pick by a made-up board, set with the command: cost VERSION N");
    return parse_arguments(app, arguments) ? std::optional{options} : std::nullopt;
}
