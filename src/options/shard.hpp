// Tells which part of a suite this process runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clgauge::detail {

struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
    bool is_automatic = false;
};

/// Takes `I/N` or `auto`. Throws `Error`.
Shard parse_shard(const std::string& text);

/// Replaces `%r` with the shard's index, or else the launcher's rank or 0; `%p` with the process id; `%%` with `%`.
std::string expand_path(const std::string& path, const std::optional<Shard>& shard);

} // namespace clgauge::detail
