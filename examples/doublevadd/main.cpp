// Runs a 10 Hz control loop, modelled on ROS 2's doublevadd, whose work moves between the CPU and OpenCL.
#include "adaptive.hpp"
#include "keyboard.hpp"
#include "options.hpp"
#include "simulated_board.hpp"
#include "summary.hpp"
#include "vadd.hpp"

#include <clgauge/instruments/power_meter.hpp>
#include <clgauge/instruments/wall_clock.hpp>
#include <clgauge/session.hpp>

#include <cstdlib>
#include <sstream>
#include <thread>

namespace {

std::unique_ptr<clgauge::PowerMeter> real_power_meter(const Options& options) try {
    clgauge::Settings settings;
    settings.rails = options.meters;
    settings.rail_files = options.meter_files;
    return std::make_unique<clgauge::PowerMeter>(settings);
} catch (const clgauge::Unavailable& error) {
    throw clgauge::Error{fmt::format("{} For --pick-by=energy, the flags are --meter and --meter-file.", error.what())};
}

Meter meter_for(const Options& options, const SimulatedBoard& board) {
    if (options.pick_by == "energy") {
        return {Meter::Quantity::energy, options.simulate
                                             ? std::make_unique<clgauge::PowerMeter>(std::vector{board.rail()})
                                             : real_power_meter(options)};
    }
    if (options.simulate) {
        return {Meter::Quantity::time, std::make_unique<clgauge::WallClock<clgauge::CycleClock>>(board.clock())};
    }
    return {Meter::Quantity::time, std::make_unique<clgauge::WallClock<>>()};
}

/// Returns false for `quit`. A mistyped command does not stop the loop.
bool run_command(const std::string& command, Adaptive& vadd, SimulatedBoard& board) {
    std::istringstream words{command};
    std::string verb;
    std::string version;
    int cost = 0;
    words >> verb;
    try {
        if (verb == "cost" && words >> version >> cost && cost > 0) {
            board.set_cost(version, static_cast<std::uint32_t>(cost));
        } else if (!verb.empty() && verb != "quit") {
            vadd.use(command);
        }
    } catch (const std::invalid_argument& error) {
        fmt::print(stderr, "warning: {}. Type cpu, opencl, auto, cost VERSION N or quit.\n", error.what());
    }
    return verb != "quit";
}

std::vector<std::string> commands_before(std::size_t iteration, const Options& options, Keyboard& keyboard) {
    std::vector<std::string> commands = keyboard.lines();
    for (const auto& [at, command] : options.script) {
        if (at == iteration) {
            commands.push_back(command);
        }
    }
    return commands;
}

int run(clgauge::Session& session, const Options& options) {
    Vectors vectors{options.size};
    SimulatedBoard board;
    std::vector<Adaptive::Version> versions{{"cpu", vadd_on_cpu(vectors)}, {"opencl", vadd_on_opencl(vectors)}};
    if (options.simulate) {
        for (Adaptive::Version& version : versions) {
            version = board.with_costs(version);
        }
    }
    Adaptive vadd{"vadd", std::move(versions), meter_for(options, board), options.stint, options.retry};
    vadd.use(options.use);

    Keyboard keyboard;
    std::vector<std::string> ran;
    auto due = std::chrono::steady_clock::now();
    for (std::size_t iteration = 0; iteration < options.count; ++iteration) {
        std::this_thread::sleep_until(due);
        const std::vector<std::string> commands = commands_before(iteration, options, keyboard);
        if (!std::all_of(commands.begin(), commands.end(),
                         [&](const auto& line) { return run_command(line, vadd, board); })) {
            break;
        }
        vectors.fill(iteration);
        ran.push_back(vadd.run(iteration));
        if (!vectors.has_answer(iteration)) {
            fmt::print(stderr, "error: the {} version gave a wrong sum in iteration {}\n", ran.back(), iteration);
            return 1;
        }
        std::fflush(stdout);
        // After an overrun the loop goes on from now, and does not rush to catch up.
        due = std::max(due + std::chrono::milliseconds{options.period_ms}, std::chrono::steady_clock::now());
    }
    print_summary(session.finish(), ran);
    return 0;
}

} // namespace

int main(int argc, char** argv) try {
    setenv("CLGAUGE_DEADLINE", "100ms", 0); // This sets a default, which --deadline overrides.
    clgauge::Session session{argc, argv};
    const std::optional<Options> options = parse_options(session.arguments());
    return options ? run(session, *options) : 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
}
