// Runs one case in this process.
#pragma once

#include "framework/plan.hpp"
#include "measure/measurer.hpp"

namespace clgauge::detail {

/// Whatever the case throws ends up in the results.
std::vector<TestResult> run_case(const PlannedCase& planned, const WorkerRequest& request, Measurer& measurer);

Parameters chosen_values(const PlannedCase& planned, const std::vector<std::uint32_t>& choice);
/// Returns the parameters and the chosen tunables as the case's own code gets them, with no secret masked.
Point point_for_case(const PlannedCase& planned, const std::vector<std::uint32_t>& choice);

/// Returns the result of a case that has measured nothing.
TestResult unmeasured_result(const PlannedCase& planned, Status status, const std::string& reason);

/// Returns whether this is a trial of a case whose check has proven nothing in this process. It fails without a run.
bool is_unproven_trial(const PlannedCase& planned, const WorkerRequest& request);

} // namespace clgauge::detail
