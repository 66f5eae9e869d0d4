// What the flags say.
#pragma once

#include "options/shard.hpp"
#include "options/tune_options.hpp"
#include "report/exit_code.hpp"
#include "report/reporter.hpp"
#include "results/pattern.hpp"

#include <clgauge/case.hpp>

namespace clgauge::detail {

struct IdRange {
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;
};

struct Override {
    std::string parameter;
    std::vector<std::string> values;
};

struct ChooseOptions {
    std::optional<Pattern> filter;
    std::vector<std::string> cases;
    std::vector<IdRange> ids;
    Mode mode = Mode::precommit;
    std::vector<Override> overrides;
    std::optional<Shard> shard;
};

struct Options {
    ChooseOptions choose;
    bool list_tests = false;
    bool list_instruments = false;
    bool list_devices = false;
    bool calibrates = false;

    std::vector<std::string> instruments{"wall_clock"};
    bool names_instruments = false;
    Settings settings;
    bool names_max_time = false;
    Nanoseconds delay{};
    std::optional<Nanoseconds> timeout;
    bool stop_on_error = false;
    bool in_process = false;
    bool each_test = false;
    bool warns = true;

    Nanoseconds skip{};
    std::optional<Nanoseconds> duration;
    std::optional<Nanoseconds> report_every;

    double threshold = 0.05;
    std::optional<Pattern> gate;
    std::optional<Nanoseconds> budget;
    std::optional<std::size_t> pairs;
    std::map<std::string, std::string> passed_on; ///< the flags that `ab` hands to its commands, as variables
    std::vector<std::string> run_flags;           ///< those that `tune` hands to the `clgauge run` of each trial

    TuneOptions tune;

    WriteOptions write;
    bool names_log_format = false;

    /// What is not ours: the test framework's arguments, or the tool's commands or files.
    std::vector<std::string> rest;
    std::optional<std::string> help; ///< to print instead of doing anything
};

} // namespace clgauge::detail
