// Turns registered cases and the flags that choose among them into a list to run.
#pragma once

#include "framework/case_registry.hpp"
#include "options/options.hpp"

namespace clgauge::detail {

/// One row of a case.
struct PlannedCase {
    std::size_t id = 0; ///< its place among all rows, chosen or not
    std::string name;
    const CaseDefinition* definition = nullptr;
    Parameters parameters;
    std::shared_ptr<const Tunables> tunables = {}; ///< after --set; null if it has none
};

/// Never empty. Throws `Error` with the way out.
std::vector<PlannedCase> plan_cases(const std::deque<CaseDefinition>& definitions, const ChooseOptions& choose);

std::vector<std::string> tunable_names(const std::vector<PlannedCase>& plan);
/// In the order in which they first turn up.
std::vector<Value> distinct_values(const std::vector<Value>& list);

/// Leaves the cases of this shard, and of those the ones that `clgauge ab` asks for. There may be none.
std::optional<Shards> keep_own_share(std::vector<PlannedCase>& plan, const std::optional<Shard>& shard);

/// How `clgauge ab` asks, through whatever lies between it and the program.
constexpr const char* only_variable = "CLGAUGE_DETAIL_ONLY";
std::string only_list(const std::vector<std::string>& names);

} // namespace clgauge::detail
