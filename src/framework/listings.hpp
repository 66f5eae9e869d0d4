// Prints the output of --help and the --list flags.
#pragma once

#include "framework/plan.hpp"

namespace clgauge::detail {

/// Prints the help, the instruments or the devices, and returns whether the options asked for any. Throws `Error`.
bool print_listing(const Options& options);

void print_devices(const Options& options);
void print_tests(const std::vector<PlannedCase>& plan);
/// Prints the cases as the CMake calls that cmake/discover_cases.cmake expects.
void print_ctests(const std::vector<PlannedCase>& plan);

} // namespace clgauge::detail
