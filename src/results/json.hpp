// Reads and writes results as JSON, in format 1.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// Returns the text escaped and in quotes.
std::string json_string(const std::string& text);

/// A document is its opening, its tests with a comma between each two, and its closing.
std::string json_opening();
std::string json_member(const TestResult& test);
std::string json_closing(const Context& context, bool complete);

/// These convert one test to and from the line that a worker sends. Reading drops the parameters, and throws `Error`.
std::string to_json_line(const TestResult& test);
TestResult from_json_line(const std::string& line);

struct Document;

/// Both throw `Error`, naming the file and the cause.
Results read_results(const std::string& path);
Results results_of(const Document& document);

std::string devices_json(const std::vector<DeviceDescription>& devices);

} // namespace clgauge::detail
