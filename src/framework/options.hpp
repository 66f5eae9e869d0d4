// What the flags say.
#pragma once

#include "results/reporter.hpp"

#include <clgauge/case.hpp>

namespace clgauge::detail {

namespace exit_code {
constexpr int ok = 0;
constexpr int failed = 1;
constexpr int bad_usage = 2;
} // namespace exit_code

struct IdRange {
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;
};

struct Override {
    std::string parameter;
    std::vector<std::string> values;
};

struct ChooseOptions {
    std::optional<std::string> filter;
    std::vector<std::string> cases;
    std::vector<IdRange> ids;
    Mode mode = Mode::precommit;
    std::vector<Override> overrides;
};

struct Options {
    ChooseOptions choose;
    bool list_tests = false;
    bool list_instruments = false;
    bool list_devices = false;

    std::vector<std::string> instruments{"wall_clock"};
    Settings settings;
    Nanoseconds delay{};
    std::optional<Nanoseconds> timeout;
    bool stop_on_error = false;
    bool in_process = false;
    bool each_test = false;

    Nanoseconds skip{};
    std::optional<Nanoseconds> duration;
    std::optional<Nanoseconds> report_every;

    WriteOptions write;

    /// What is not ours: the test framework's arguments, or the command for `clgauge run`.
    std::vector<std::string> rest;
    std::optional<std::string> help; ///< to print instead of doing anything
};

} // namespace clgauge::detail
