// Describes the machine and its terminal.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace clgauge::detail {

/// A field that is not known is empty.
struct Host {
    std::string name;
    std::string system;
    std::string architecture;
    std::string processor;
    unsigned cores = 0;
};

Host describe_host();

/// Both return bytes. The cache size is that of the last level, or 0 if it is not known.
std::size_t host_cache_size();
std::size_t host_memory_size();

/// Returns the date and time in ISO 8601, in UTC.
std::string current_date();

/// Returns nothing if the descriptor is no terminal, or is one that cannot move its cursor.
std::optional<std::size_t> terminal_width(int descriptor);

} // namespace clgauge::detail
