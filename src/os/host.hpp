// What the machine and its terminal are like.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace clgauge::detail {

/// What is not known is empty.
struct Host {
    std::string name;
    std::string system;
    std::string architecture;
    std::string processor;
    unsigned cores = 0;
};

Host describe_host();

/// In bytes. The cache is the last level's, or 0 if that is not known.
std::size_t host_cache_size();
std::size_t host_memory_size();

/// ISO 8601, in UTC.
std::string current_date();

/// Empty if the descriptor is no terminal, or one that cannot move its cursor.
std::optional<std::size_t> terminal_width(int descriptor);

} // namespace clgauge::detail
