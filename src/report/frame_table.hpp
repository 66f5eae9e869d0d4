// The lines of the table that show frames.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// None if no frame was measured.
std::vector<std::string> frame_lines(const TestResult& test, bool colour);

} // namespace clgauge::detail
