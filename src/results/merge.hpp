// Joins the results of several processes into one.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

struct Merged {
    Results results;
    std::vector<std::string> warnings;
    std::optional<std::string> missing; ///< If shards are missing, this names them, and the results are incomplete.
};

/// Each part comes with its path. Throws `Error` for a shard that is there twice.
Merged merge_results(std::vector<std::pair<std::string, Results>> parts);

} // namespace clgauge::detail
