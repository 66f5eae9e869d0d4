// Every point that a search tried, as CSV and as T4.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// Returns the names of the tunables of every search.
std::vector<std::string> tunable_names(const std::vector<TestResult>& tests);

std::string trials_csv_header(const std::vector<std::string>& tunables);
std::string trials_csv_rows(const TestResult& test, const std::vector<std::string>& tunables);

/// A document is its opening, its entries with a comma between each two, and its closing.
constexpr const char* t4_opening =
    R"({"schema_version": "1.0.0", "metadata": {"timeunit": "milliseconds"}, "results": [)";
std::vector<std::string> t4_entries(const TestResult& test);
constexpr const char* t4_closing = "\n]}\n";

} // namespace clgauge::detail
