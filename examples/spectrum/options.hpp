// Holds the example's own flags, which are those that the Session does not take.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

struct Options {
    std::size_t count = 20;
    int period_ms = 20;
    std::size_t samples = 32;
    std::size_t tone = 13;
    bool replan = false;
};

/// Returns nothing after --help, and throws for a wrong flag.
std::optional<Options> parse_options(const std::vector<std::string>& arguments);
