// Joins the results of several processes into one.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

struct Merged {
    Results results;
    std::vector<std::string> warnings;
    std::optional<std::string> missing; ///< If shards are missing, this names them, and the results are incomplete.
};

/// Each part comes with its path.
using MergeParts = std::vector<std::pair<std::string, Results>>;

/// Throws `Error` for a shard that is there twice.
Merged merge_results(MergeParts parts);

/// Returns whether the parts hold each test of `earlier` as it is, or a run of each shard that was merged into it.
bool is_merged_from(const Results& earlier, const MergeParts& parts);

} // namespace clgauge::detail
