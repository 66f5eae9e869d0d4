// Finds reasons to doubt a case's numbers.
#pragma once

#include "framework/stopping.hpp"

#include <set>

namespace clgauge::detail {

/// What was seen while the case ran, beside its result.
struct Circumstances {
    const Paces& paces;
    bool is_optimised = true;
    bool is_empty = false;
    std::set<std::string> throttled_by;
};

/// May launch an empty kernel, unseen.
std::vector<Warning> warnings_for(const TestResult& result, const Circumstances& seen, const Settings& settings);

} // namespace clgauge::detail
