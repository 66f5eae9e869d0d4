// Results as CSV (RFC 4180), with a row for each measurement.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

std::string csv_header(const std::vector<std::string>& parameters);

/// Each row lacks its last cell, which says whether the run is complete: `csv_ending` supplies it.
std::vector<std::string> csv_rows(const TestResult& test, const std::vector<std::string>& parameters,
                                  const Context& context);
const char* csv_ending(bool complete);

/// Returns the parameter's value for each of the columns, with a comma before each.
std::string csv_value_cells(const Parameters& parameters, const std::vector<std::string>& columns);

/// Returns a cell, quoted if need be. It gets a ' in front if a spreadsheet would take it for a formula.
std::string csv_text(const std::string& text);

} // namespace clgauge::detail
