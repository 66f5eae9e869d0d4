// Holds the example's own flags, which are those that the Session does not take.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

struct Options {
    std::size_t count = 30;
    int period_ms = 100;
    std::size_t size = 4096;
    std::string use = "auto";
    std::vector<std::pair<std::size_t, std::string>> script;
    std::string pick_by = "time";
    std::size_t stint = 5;
    std::size_t retry = 20;
    std::vector<std::string> meters;
    std::vector<std::string> meter_files;
    bool simulate = false;
};

/// Returns nothing after --help, and throws for a wrong flag.
std::optional<Options> parse_options(const std::vector<std::string>& arguments);
