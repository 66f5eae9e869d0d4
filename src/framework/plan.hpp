// Turns registered cases and the flags that choose among them into a list to run.
#pragma once

#include "framework/case_registry.hpp"
#include "framework/options.hpp"

namespace clgauge::detail {

/// One row of a case.
struct PlannedCase {
    std::size_t id = 0; ///< its place among all rows, chosen or not
    std::string name;
    const CaseDefinition* definition = nullptr;
    Parameters parameters;
};

/// Never empty. Throws `Error` with the way out.
std::vector<PlannedCase> plan_cases(const std::deque<CaseDefinition>& cases, const ChooseOptions& choose);

/// In the order in which they first turn up.
std::vector<std::string> parameter_names(const std::vector<PlannedCase>& plan);

} // namespace clgauge::detail
