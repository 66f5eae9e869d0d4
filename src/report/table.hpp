// Draws the tables of a test for a terminal.
#pragma once

#include "report/table_model.hpp"

namespace clgauge::detail {

std::string table_of(const TestResult& test, const TableStyle& style);

using StatusCounts = std::array<std::uint64_t, status_names.size()>;

/// Returns the last lines of a run: a count such as "3 passed, 1 failed", and the names of the first failures.
std::string summary_of(const StatusCounts& counts, const std::vector<std::string>& failures, bool complete,
                       const TableStyle& style);

} // namespace clgauge::detail
