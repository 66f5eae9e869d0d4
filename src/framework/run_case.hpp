// Runs one case in this process.
#pragma once

#include "framework/measurer.hpp"
#include "framework/plan.hpp"

namespace clgauge::detail {

/// Whatever the case throws ends up in the result.
TestResult run_case(const PlannedCase& planned, Measurer& measurer);

/// For a case that gave no result of its own.
TestResult ended_result(const PlannedCase& planned, Status status, const std::string& reason);

} // namespace clgauge::detail
