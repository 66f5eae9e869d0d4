// Chooses and orders the measurements that the table shows.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

struct TableRow {
    int depth = 0;
    std::string label;
    std::string key;
    const Measurement* measurement = nullptr; ///< null for a heading, or a line that stands for several
    std::optional<double> share;
    std::optional<std::uint64_t> calls; ///< these two are for a line that stands for several
    std::optional<double> sum;
    std::string remark = {};
};

/// Totals first, and the slowest first under each. Without `everything`, long lists are cut short.
std::vector<TableRow> table_rows(const TestResult& test, bool everything);

} // namespace clgauge::detail
