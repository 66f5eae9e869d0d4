// A comparison for people: as a table, or as Markdown for a pull request.
#pragma once

#include "compare/comparison.hpp"

namespace clgauge::detail {

std::string comparison_table(const Comparison& comparison, bool colour);
std::string comparison_markdown(const Comparison& comparison);

} // namespace clgauge::detail
