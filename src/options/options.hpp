// Holds what the flags say.
#pragma once

#include "options/shard.hpp"
#include "options/tune_options.hpp"
#include "os/file_claim.hpp"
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
    std::optional<std::size_t> runs;

    double threshold = 0.05;
    std::optional<Pattern> gate;
    std::optional<Nanoseconds> budget;
    std::optional<std::size_t> pairs;
    std::map<std::string, std::string> child_variables; ///< `ab` hands these flags to its commands.
    std::vector<std::string> run_flags;                 ///< `tune` hands these to each trial's `clgauge run`.

    TuneOptions tune;

    WriteOptions write;
    bool names_log_format = false;
    std::vector<std::string> own_paths;                   ///< These outputs had `%r` or `%p` in their paths.
    std::vector<std::shared_ptr<const FileClaim>> claims; ///< They keep other processes from the outputs.

    /// These are the arguments that are not our flags: the test framework's, or the tool's commands or files.
    std::vector<std::string> rest;
    std::optional<std::string> help; ///< If it is set, the program prints it and does nothing else.
};

inline void print_warnings(const Options& options, const std::vector<std::string>& warnings) {
    if (options.write.log_level >= LogLevel::warning) {
        std::for_each(warnings.begin(), warnings.end(), print_warning);
    }
}

} // namespace clgauge::detail
