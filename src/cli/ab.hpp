// Implements `clgauge ab`, which runs two builds in turn and judges the new one.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the exit code. Throws `Error`.
int run_ab(const Options& options);

} // namespace clgauge::detail
