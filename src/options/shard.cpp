#include "options/shard.hpp"

#include "options/flag_values.hpp"
#include "options/shard_launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {

Shard parse_shard(const std::string& text) {
    constexpr std::uint64_t most_shards = 1'000'000;
    Shard shard;
    if (lower_case(text) == "auto") {
        const LauncherRank rank = launcher_rank();
        if (!rank.doubt.empty()) {
            throw Error{fmt::format("'auto' {}, or give I/N", rank.doubt)};
        }
        shard = {rank.index, rank.count, true};
    } else if (const std::size_t slash = text.find('/'); slash != std::string::npos) {
        shard = {parse_count(text.substr(0, slash), 0, most_shards),
                 parse_count(text.substr(slash + 1), 1, most_shards)};
    } else {
        throw Error{fmt::format("'{}' is neither I/N, such as 0/4, nor auto", text)};
    }
    if (shard.index >= shard.count) {
        throw Error{fmt::format("there is no shard {} of {}: they count from 0", shard.index, shard.count)};
    }
    return shard;
}

std::string expand_path(const std::string& path, const std::optional<Shard>& shard) {
    std::string expanded;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const std::string_view next = std::string_view{path}.substr(i, 2);
        expanded += next == "%r"   ? std::to_string(shard ? shard->index : launcher_rank().index)
                    : next == "%p" ? std::to_string(getpid())
                                   : std::string(1, path[i]);
        i += next == "%r" || next == "%p" || next == "%%" ? 1U : 0U;
    }
    return expanded;
}

} // namespace clgauge::detail
