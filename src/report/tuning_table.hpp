// The parts of the table that rank implementations and sum up a search.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

std::vector<std::string> standing_lines(const TestResult& test, bool colour);
std::vector<std::string> search_lines(const TestResult& test, bool colour);

/// Such as "tile=8 unroll=2".
std::string point_text(const Parameters& point);
std::string objective_text(double value, const std::string& unit);

} // namespace clgauge::detail
