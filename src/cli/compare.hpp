// Implements `clgauge compare`, which judges stored results.
#pragma once

#include "compare/comparison.hpp"
#include "compare/evidence.hpp"
#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the exit code. Throws `Error`.
int compare_stored(const Options& options);

/// Throws `Error` if a gate would pass only because it had nothing to look at.
void require_something_judged(const Comparison& comparison, const Evidence& evidence, const Options& options);

} // namespace clgauge::detail
