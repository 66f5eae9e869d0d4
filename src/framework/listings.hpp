// What --help and the --list flags print.
#pragma once

#include "framework/plan.hpp"

namespace clgauge::detail {

/// Prints the help, the instruments or the devices if the options ask for one. Throws `Error`.
bool print_listing(const Options& options);

void print_devices(const Options& options);
void print_tests(const std::vector<PlannedCase>& plan);
/// As the calls that cmake/discover_cases.cmake expects.
void print_ctests(const std::vector<PlannedCase>& plan);

} // namespace clgauge::detail
