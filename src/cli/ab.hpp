// `clgauge ab`
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the exit code. Throws `Error`.
int run_ab(const Options& options);

} // namespace clgauge::detail
