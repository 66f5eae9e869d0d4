// Holds the cases that the program has registered.
#pragma once

#include <clgauge/case.hpp>

#include <deque>

namespace clgauge::detail {

using Tunables = std::vector<std::pair<std::string, std::vector<Value>>>;

struct CaseDefinition {
    std::string name;
    std::function<void(Test&)> function;
    Dataset dataset;
    Tunables tunables;
    std::vector<std::function<bool(const Point&)>> restrictions;
    std::vector<std::string> work_group;
    Mode mode = Mode::all;
    std::optional<std::string> expected_failure; ///< This and `disabled` hold a reason, which may be empty.
    std::optional<std::string> disabled;
};

std::deque<CaseDefinition>& registered_cases();

} // namespace clgauge::detail
