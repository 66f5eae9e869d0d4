// Results as Google Benchmark's JSON, for the tools that read it.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// A document is its opening, its rows with a comma between each two, and its closing.
std::string gbench_opening();
std::string gbench_closing(const Context& context, bool complete);

/// Returns no row for a test that did not pass or has no time, since a time of 0 would read as a speed-up.
std::vector<std::string> gbench_rows(const TestResult& test);

} // namespace clgauge::detail
