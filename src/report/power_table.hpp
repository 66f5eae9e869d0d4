// The lines of the table that show energy.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// None if no rail was measured.
std::vector<std::string> power_lines(const TestResult& test, bool colour);

} // namespace clgauge::detail
