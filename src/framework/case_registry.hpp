// The cases that the program has registered.
#pragma once

#include <clgauge/case.hpp>

#include <deque>

namespace clgauge::detail {

struct CaseDefinition {
    std::string name;
    std::function<void(Test&)> function;
    Dataset dataset;
    Mode mode = Mode::all;
    std::optional<std::string> expected_failure; ///< the reason, which may be empty
    std::optional<std::string> disabled;
};

std::deque<CaseDefinition>& registered_cases();

} // namespace clgauge::detail
