// Ranks what the rules find in a process by the time that it would save. It reads no clock and calls no driver.
#pragma once

#include "diagnose/advice/process_runs.hpp"
#include "results/advice.hpp"

#include <set>

namespace clgauge::detail {

/// Returns the further runs that could turn up or measure advice worth giving, apart from plain ones.
std::set<Experiment> experiments_for(const ProcessRuns& runs);

struct AdviceReport {
    std::vector<Advice> advice;
    std::vector<std::string> infos; ///< These say what was tried and left out, or could not be measured.
};

AdviceReport advice_from(const ProcessRuns& runs);

} // namespace clgauge::detail
