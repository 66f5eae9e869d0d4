// Results as CSV (RFC 4180), a row a measurement.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

std::string csv_header(const std::vector<std::string>& parameters);

/// Each row lacks its last cell, which says whether the run is complete: `csv_ending` supplies it.
std::vector<std::string> csv_rows(const TestResult& test, const std::vector<std::string>& parameters,
                                  const Context& context);
const char* csv_ending(bool complete);

/// A cell for each column, each behind a comma.
std::string csv_value_cells(const Parameters& parameters, const std::vector<std::string>& columns);

/// Quoted if need be, and with a ' before what a spreadsheet would take for a formula.
std::string csv_text(const std::string& text);

} // namespace clgauge::detail
