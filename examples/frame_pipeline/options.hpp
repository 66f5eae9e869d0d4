// Holds the example's own flags, which are those that the Session does not take.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

struct Options {
    std::size_t frames = 30;
    std::size_t width = 1280;
    std::size_t height = 720;
    std::size_t buffers = 2;
    std::string dump;
    std::size_t dump_frame = 0;
};

/// Returns nothing after --help, and throws for a wrong flag.
std::optional<Options> parse_options(const std::vector<std::string>& arguments);
