// The tables that rank implementations and sum up a search.
#pragma once

#include "report/table_model.hpp"

namespace clgauge::detail {

Table standings_table(const TestResult& test);
/// Lists the finalists of a search. For a case that was not searched, it only names the values of the tunables.
Table search_table(const TestResult& test, const TableStyle& style);
/// Has a row for each trial, in the order in which they ran.
Table trials_table(const SearchRecord& record, const TableStyle& style);

/// Returns text such as "tile=8 unroll=2".
std::string point_text(const Parameters& point);
std::string objective_text(double value, const std::string& unit);

} // namespace clgauge::detail
