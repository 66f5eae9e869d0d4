// A comparison for people: as a table, or as Markdown for a pull request.
#pragma once

#include "compare/comparison.hpp"

namespace clgauge::detail {

std::string comparison_table(const Comparison& comparison, bool colour);
std::string comparison_markdown(const Comparison& comparison);

/// Names the cases that were not cleared, each group with its cause and the way out. It is empty if there are none.
std::string doubts_line(const Comparison& comparison, bool colour);

} // namespace clgauge::detail
