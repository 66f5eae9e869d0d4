// Writes results that were read from files, in other formats.
#pragma once

#include "report/formats.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

/// Returns the exit code that the tests and the outputs call for. Throws `Error`.
int write_results(const Results& results, const WriteOptions& write);

} // namespace clgauge::detail
