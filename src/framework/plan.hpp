// Turns registered cases and the flags that choose among them into a list to run.
#pragma once

#include "framework/case_registry.hpp"
#include "options/options.hpp"
#include "results/masked_values.hpp"

namespace clgauge::detail {

/// A case with one row of its dataset is planned and run as a case of its own.
struct PlannedCase {
    std::size_t id = 0; ///< This is its place among all rows, chosen or not.
    std::string name;
    const CaseDefinition* definition = nullptr;
    Parameters parameters;
    std::shared_ptr<const Tunables> tunables = {}; ///< --set has been applied. It is null if there are none.

    /// The members above have their secrets masked, and this gives them back. It is null if there are none.
    std::shared_ptr<const MaskedValues> masks = {};
};

/// Throws `Error` if no case is chosen, or if a case or a flag is invalid.
std::vector<PlannedCase> plan_cases(const std::deque<CaseDefinition>& definitions, const ChooseOptions& choose);

std::vector<std::string> tunable_names(const std::vector<PlannedCase>& plan);
/// Drops repeated values, and keeps the order of the others.
std::vector<Value> distinct_values(const std::vector<Value>& list);

/// Keeps only the cases that are in this shard and that `clgauge ab` asks for. There may be none.
std::optional<Shards> keep_selected_cases(std::vector<PlannedCase>& plan, const std::optional<Shard>& shard);

/// `clgauge ab` names the cases to run in this variable, which passes through CTest or a wrapper script.
constexpr const char* case_list_variable = "CLGAUGE_DETAIL_ONLY";
std::string case_list_text(const std::vector<std::string>& names);

} // namespace clgauge::detail
