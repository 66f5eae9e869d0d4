// Defines the flags of spectrum.
#include "options.hpp"

#include "../command_line.hpp"

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    Options options;
    CLI::App app{"A periodic sensor that feeds an FFT.", "spectrum"};
    app.option_defaults()->always_capture_default();
    app.add_option("--count", options.count, "Messages")->check(CLI::Range(1, 1'000'000));
    app.add_option("--period-ms", options.period_ms, "From one message to the next")->check(CLI::Range(0, 60000));
    app.add_option("--samples", options.samples, "In a message, which stands for a second")->check(CLI::Range(4, 4096));
    app.add_option("--tone", options.tone, "The frequency of the signal, in Hz")->check(CLI::Range(1, 2047));
    app.add_flag("--replan", options.replan, "Make a new plan for each message");
    if (!parse_arguments(app, arguments)) {
        return std::nullopt;
    }
    if (2 * options.tone >= options.samples) {
        throw CLI::ValidationError{"--tone", "it must be less than half of --samples, or it aliases"};
    }
    return options;
}
