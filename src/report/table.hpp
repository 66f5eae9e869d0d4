// Results as a table for people.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

struct TableStyle {
    bool colour = false;
    bool everything = false; ///< every kernel, shape and function
    bool remarks = true;     ///< notes and infos
    bool warnings = true;
};

std::string table_of(const TestResult& test, const TableStyle& style);

using StatusCounts = std::array<std::uint64_t, status_names.size()>;

/// Such as "3 passed, 1 failed".
std::string summary_of(const StatusCounts& counts, const std::vector<std::string>& failures, bool complete,
                       const TableStyle& style);

} // namespace clgauge::detail
